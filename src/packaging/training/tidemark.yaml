# What `train` runs: small, and through as many of the usual classes as it can.
warehouse: embedded
sources:
  erp: embedded
loads:
  invoices: {kind: window, source: erp, table: public.invoice, target: fact.invoice, time: updated_at}
  copies: {kind: mirror, source: erp, table: public.invoice, target: dim.invoice}
  files: {kind: file, folder: inbox, target: stage.price, types: {price: numeric}, settle: 1s}
  history: {kind: run-id, table: stage.price, target: vault.price, write: satellite, key: [sku]}
  posted: {kind: snapshot, source: erp, table: public.invoice, target: snap.invoice, backup: {folder: backups}}
jobs:
  training:
    steps:
      - sql: create table if not exists invoice (id bigint primary key, total numeric, updated_at timestamptz)
      - sql: insert into invoice select count(*), 9.5, '2024-01-01' from invoice
      - parallel: [invoices, copies]
      - files
      - history
      - posted
      - verify: invoices
