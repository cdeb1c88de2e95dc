-- One day of trading. Its result says what happened.
with sold as (
    insert into invoice (customer_id, issued, total, status, updated_at)
    select 1 + floor(random() * 280), current_date, 20 + random() * 900, 'open', now()
    from generate_series(1, 50 + floor(random() * 20)::integer)
    returning 1
), paid as (
    update invoice set status = 'paid', updated_at = now()
    where invoice_id in (select invoice_id from invoice where status = 'open' order by invoice_id limit 40)
    returning 1
), raised as (
    update customer set credit_limit = credit_limit + 500
    where customer_id in (select customer_id from customer where customer_id <= 280 order by random() limit 3)
    returning 1
), removed as (
    delete from customer where customer_id = (select max(customer_id) from customer where customer_id > 280)
    returning 1
), corrected as (
    update ledger_line set account = 'export sales'
    where (ledger_id, line) in (
        select ledger_id, line from ledger_line where account = 'sales' order by ledger_id desc limit 5)
    returning 1
), repriced as (
    update price_list set price = price * 1.04 where sku in ('P003', 'P007')
    returning 1
)
select format('%s invoices written, %s paid, %s customers changed, %s deleted, %s ledger lines corrected, %s prices raised',
    (select count(*) from sold), (select count(*) from paid), (select count(*) from raised),
    (select count(*) from removed), (select count(*) from corrected), (select count(*) from repriced))
