-- The spellings of one name have one key. Sites that an earlier release stored apart stay so, and may share theirs.
alter table sites add column key text;
update sites set key = site_key(name);
create index sites_by_key on sites (key);

-- Where a text came from, if its site was named after that and its `url` does not say: a location or a file's folders.
alter table observations add column origin text;

-- The files that site lists were read from, and the sites that each had when it was last read.
create table lists (id integer primary key, path text not null unique);
create table listed_sites (
    list_id integer not null references lists (id),
    site_id integer not null references sites (id),
    primary key (site_id, list_id)
) without rowid;

-- The hash of the key of each site that was paused when it was removed.
create table removed_pauses (hash blob primary key) without rowid;

-- The later imports that gave an observation again. It passes to one of them if its own import is undone.
create table repeated_observations (
    observation_id integer not null references observations (id),
    import_id integer not null references imports (id),
    primary key (observation_id, import_id)
) without rowid;
create index imported_columns_by_site on imported_columns (site_id, name);
insert into state select 'last import', seq from sqlite_sequence where name = 'imports';

-- When the site's policy was last fetched in full, and how often its server has answered "not modified" since.
alter table sites add column fetched text;
alter table sites add column not_modified integer not null default 0;

-- The hosts that have asked to be left alone, until a time in seconds since the epoch.
create table host_waits (host text primary key, until real not null) without rowid;

-- When a policy stopped counting, because it was looked for again and again and not found.
alter table versions add column lapsed text;
create index outcomes_failed on outcomes (site_id, time) where outcome != 'found';

drop view v_policies;
create view v_policies as
select s.name as site, v.number as version, v.first_seen, v.last_seen,
    coalesce(v.lapsed, (
        select min(first_seen) from versions where site_id = s.id and number > v.number and not stands_in)) as replaced,
    v.lapsed is null
        and not exists (select 1 from versions where site_id = s.id and number > v.number and not stands_in) as current,
    v.document_id as document, d.words, m.reading_grade, m.vagueness
from versions v join sites s on s.id = v.site_id join documents d on d.id = v.document_id
left join measures m on m.document_id = d.id
where not v.stands_in and d.language = (select value from state where key = 'language')
    and coalesce(d.overruled, d.is_policy, 1)
    and not exists (select 1 from document_counts where document_id = d.id and not length(lemma_ids));

-- The search index keeps whole words. With stems, "generative" and "general" would be one word.
drop table segments_fts;
create virtual table segments_fts using fts5 (
    heading, text, content = "segments", content_rowid = id, tokenize = 'unicode61 remove_diacritics 2'
);
insert into segments_fts (segments_fts, rank) values ('automerge', 16);
insert into segments_fts (segments_fts, rank) values ('crisismerge', 32);
insert into segments_fts (segments_fts) values ('rebuild');

-- A segment's lists and tables, or null if it has none.
alter table segments add column blocks text;
