# sources:
#   erp: "postgresql://etl:{{env:ERP_PASSWORD}}@erp.example.com/erp"
#   shop: {url: "jdbc:mariadb://shop.example.com/shop?user=etl", zone: UTC}

loads:
  # A mirror makes its target equal to its source. This one names no source, so its query runs in the warehouse.
  calendar:
    kind: mirror
    query: |
      select day::date, extract(isodow from day)::integer as weekday
      from generate_series(timestamp '2020-01-01', timestamp '2039-12-31', interval '1 day') day
    key: [day]
    target: dim.calendar

  # A window load reads only the rows that were stamped since its last run.
  # invoices:
  #   kind: window
  #   source: erp
  #   table: public.invoice
  #   target: fact.invoice
  #   time: updated_at
  #   fresh_within: 26h    # later than this without a good run, the load is stale
  #   checks:              # a row from this query rolls the batch back
  #     no negative totals: select invoice_id from fact.invoice where total < 0

jobs:
  nightly:
    schedule: "0 2 * * *"    # kept by `tidemark daemon`
    steps: [calendar]
