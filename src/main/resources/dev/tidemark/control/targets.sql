-- The tables that loads write. A regclass follows a renamed table, survives a dump, and never matches a new one.
create table tidemark.target (
    relation       regclass primary key,
    -- Tidemark changes the indexes and column types only of tables that it made.
    made           boolean not null,
    -- The source's columns as last seen, to tell a column that vanished from one that the table always had to itself.
    source_columns text[]  not null,
    source_types   text[]  not null,
    -- Added while the table had rows, which lack their values until they are reloaded.
    added_columns  text[]  not null default '{}',
    check (cardinality(source_columns) = cardinality(source_types))
);

-- Which load last wrote each target, so that two configuration files cannot take turns at deleting each other's rows.
create table tidemark.claim (
    target text primary key,
    load   text not null,
    source text not null,
    config text not null
);
