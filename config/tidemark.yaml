# A worked example with all six kinds of load. `bin/tidemark demo` makes its sample business and runs it.
# For your own databases, start in another folder with `tidemark init --source URL`.

home: ../demo                         # other paths start here; delete this folder to remove all that the demo made
zone: UTC                             # of schedules, snapshot dates and times typed without an offset
warehouse: embedded                   # a private PostgreSQL; in production, postgresql://etl@dw/dw
sources:
  erp: "embedded:erp"                 # in production, "postgresql://etl:{{env:ERP_PASSWORD}}@erp/erp"
properties:
  ledger_cutoff: 2020-01-01           # `:#ledger_cutoff` in any SQL; `setting set` overrides it
triggers: triggers                    # a file triggers/nightly.run makes the daemon run that job

loads:
  # Reads the rows stamped since the last run, and misses none that commit late.
  invoices:
    kind: window
    source: erp
    table: public.invoice
    target: fact.invoice
    time: updated_at
    fresh_within: 26h
    checks:                           # a row from this query rolls the batch back
      no negative totals: select invoice_id from fact.invoice where total < 0

  # For a table with no stamp to trust: writes only the differences, deletes included.
  customers:
    kind: mirror
    source: erp
    table: public.customer
    target: dim.customer

  # Takes each CSV file in the folder as one delivery, and moves it to done/ or failed/.
  price_files:
    kind: file
    folder: inbox/prices
    target: stage.price
    types: {price: "numeric(8,2)"}

  # Turns those deliveries into history: a new version of a product whenever it changed.
  price_history:
    kind: run-id
    table: stage.price
    target: vault.s_price
    write: satellite
    key: [sku]

  # Keeps what was owed on each day, which the source forgets, and a CSV backup of it.
  open_ar:
    kind: snapshot
    source: erp
    query: select customer_id, invoice_id, due_date, open_amount from receivable where open_amount <> 0
    target: snap.open_ar
    backup: {folder: backups, keep_days: 60}

  # Triggers in the source queue the keys that changed. An entry and its lines arrive in one transaction.
  ledger:
    kind: net-change
    source: erp
    table: public.ledger
    where: booked >= :#ledger_cutoff
    batch_size: 6000                  # keys to a transaction; small, so that the demo's backfill takes three nights
    exports:
      - target: ods.ledger
      - {target: ods.ledger_line, table: public.ledger_line, parent_key: [ledger_id]}

jobs:
  nightly:
    schedule: "0 2 * * *"
    steps:
      - parallel: [invoices, customers]
      - price_files
      - price_history
      - {move_batch: ledger}          # the next batch of a backfill, if there is one
      - ledger
      - {load: open_ar, always: true} # a day that is missed cannot be captured later, so this runs after a failure too
  prices:
    watch: true                       # runs when a file lands in inbox/prices
    steps: [price_files, price_history]
  ods_ledger:
    schedule: "*/15 * * * *"
    steps: [ledger]
