# What `train` runs: small, and through as many of the usual classes as it can.
warehouse: embedded
sources:
  erp: embedded
loads:
  invoices: {kind: window, source: erp, table: public.invoice, target: fact.invoice, time: updated_at}
  copies: {kind: mirror, source: erp, table: public.invoice, target: dim.invoice}
jobs:
  training:
    steps:
      - sql: create table if not exists invoice (id bigint primary key, total numeric, updated_at timestamptz)
      - sql: insert into invoice select count(*), 9.5, '2024-01-01' from invoice
      - parallel: [invoices, copies]
