-- A small wholesaler with a year of history.
select setseed(0.5);

create table customer (
    customer_id integer generated always as identity primary key,
    name text not null,
    city text not null,
    credit_limit numeric(10,2) not null
);
insert into customer (name, city, credit_limit)
select place || ' ' || trade, city, 1000 * (2 + floor(random() * 20))
from unnest(array['Harbour', 'Mill', 'Bridge', 'Market', 'Station', 'Park', 'Hill', 'Canal', 'Abbey', 'Quay']) place,
     unnest(array['Bakery', 'Café', 'Hotel', 'Grocer', 'Bistro']) trade,
     unnest(array['Bergen', 'Cork', 'Gdańsk', 'Lyon', 'Málaga', 'Porto']) city;

create table invoice (
    invoice_id bigint generated always as identity primary key,
    customer_id integer not null,
    issued date not null,
    total numeric(10,2) not null,
    status text not null,
    updated_at timestamptz not null
);
create index on invoice (updated_at);
insert into invoice (customer_id, issued, total, status, updated_at)
select 1 + floor(random() * 280), at::date, 20 + random() * 900,
       case when at < now() - interval '30 days' then 'paid' else 'open' end, at
from (select now() - interval '3 days' - n * interval '26 minutes' as at from generate_series(20000, 1, -1) n) times;

create view receivable as
select customer_id, invoice_id, issued + 30 as due_date, case status when 'open' then total else 0 end as open_amount
from invoice;

create table ledger (
    ledger_id bigint generated always as identity primary key,
    booked date not null,
    invoice_id bigint not null,
    memo text not null
);
create table ledger_line (
    ledger_id bigint not null references ledger on delete cascade,
    line smallint not null,
    account text not null,
    amount numeric(10,2) not null,
    primary key (ledger_id, line)
);

-- Books each invoice that has no entry yet.
create procedure book() language sql as $$
    with entry as (
        insert into ledger (booked, invoice_id, memo)
        select issued, invoice_id, 'Invoice ' || invoice_id from invoice i
        where not exists (select from ledger l where l.invoice_id = i.invoice_id)
        order by invoice_id
        returning ledger_id, invoice_id
    )
    insert into ledger_line
    select ledger_id, line, account, sign * total
    from entry join invoice using (invoice_id),
         (values (1, 'receivables', 1), (2, 'sales', -1)) side (line, account, sign)
$$;
call book();

-- A supplier's prices, which reach the warehouse only as files.
create table price_list as
select 'P' || lpad((row_number() over ())::text, 3, '0') as sku, kind || ' ' || product as product,
       (2 + random() * 30)::numeric(8,2) as price
from unnest(array['Organic', 'Plain', 'Smoked', 'Roasted', 'Dried']) kind,
     unnest(array['almonds', 'barley', 'coffee', 'figs', 'garlic', 'pepper', 'tea', 'tomatoes']) product;

-- Each day of trading, and so each price file, gets the next number.
create sequence day;
