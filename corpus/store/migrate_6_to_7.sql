-- From the format of release e5883d3. schema.sql explains the tables and columns.

alter table sites add column key text;
update sites set key = site_key(name);
create index sites_by_key on sites (key);

alter table observations add column origin text;

create table lists (id integer primary key, path text not null unique);
create table listed_sites (
    list_id integer not null references lists (id),
    site_id integer not null references sites (id),
    primary key (site_id, list_id)
) without rowid;

create table removed_pauses (hash blob primary key) without rowid;

create table repeated_observations (
    observation_id integer not null references observations (id),
    import_id integer not null references imports (id),
    primary key (observation_id, import_id)
) without rowid;
create index imported_columns_by_site on imported_columns (site_id, name);
insert into state select 'last import', seq from sqlite_sequence where name = 'imports';

alter table sites add column fetched text;
alter table sites add column not_modified integer not null default 0;

create table host_waits (host text primary key, until real not null) without rowid;

alter table versions add column lapsed text;
create index outcomes_failed on outcomes (site_id, time) where outcome != 'found';

drop table segments_fts;
create virtual table segments_fts using fts5 (
    heading, text, content = "segments", content_rowid = id, tokenize = 'unicode61 remove_diacritics 2'
);
insert into segments_fts (segments_fts, rank) values ('automerge', 16);
insert into segments_fts (segments_fts, rank) values ('crisismerge', 32);
insert into segments_fts (segments_fts) values ('rebuild');

alter table segments add column blocks text;
