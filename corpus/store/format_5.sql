-- Rows can now be removed. Generations refer to documents, admissions and lemmas by number, so none is used twice.
create table copied as select * from documents;
drop table documents;
create table documents (
    id integer primary key autoincrement,
    hash blob not null unique,
    language text not null,
    words integer not null,
    -- The classifier's verdict (null where it abstains), and the user's, which wins.
    is_policy integer,
    overruled integer
);
insert into documents select * from copied;
create index documents_overruled on documents (overruled) where overruled is not null;
drop table copied;

create table copied as select * from admissions;
drop table admissions;
create table admissions (
    position integer primary key autoincrement,
    document_id integer not null unique references documents (id),
    site_id integer not null references sites (id),
    reread integer not null default 0
);
insert into admissions select * from copied;
drop table copied;

create table copied as select * from lemmas;
drop table lemmas;
create table lemmas (id integer primary key autoincrement, lemma text not null unique);
insert into lemmas select * from copied;
drop table copied;

-- What a stage's items are, so that its results can go with their text.
alter table stages add column item_kind text not null default 'document';
update stages set item_kind = 'pair' where name = 'diffs';
update stages set item_kind = 'segment'
where name in ('lemmas', 'pipeline_lemmas', 'category_scores', 'statements', 'measure_sums', 'leading_topics');

-- Set for a listed site that is not to be crawled.
alter table sites add column paused integer not null default 0;

-- Each import, and what it did, so that it can be undone. `sources` is a JSON list of paths.
create table imports (id integer primary key autoincrement, time text not null, sources text not null);
alter table observations add column import_id integer references imports (id);
create index observations_by_import on observations (import_id) where import_id is not null;
create table imported_columns (
    import_id integer not null references imports (id),
    site_id integer not null references sites (id),
    name text not null,
    before text,
    after text not null,
    primary key (import_id, site_id, name)
) without rowid;

-- Set for a notice or an error page in a policy's place, which leaves that policy in force.
alter table versions add column stands_in integer not null default 0;
update versions set stands_in = 1
where (select coalesce(overruled, is_policy) from documents where id = versions.document_id) = 0 and exists (
    select 1 from v_versions policy
    where policy.site = (select name from sites where id = versions.site_id) and policy.version = (
        select max(version) from v_versions
        where site = policy.site and version < versions.number and is_policy is not 0)
    and not exists (
        select 1 from versions later join documents d on d.id = later.document_id
        where later.site_id = versions.site_id and later.number between policy.version + 1 and versions.number
        and d.overruled is null and d.words >= max(policy.words / 2.0, 500)));
update sites set document_id = (
    select document_id from versions where site_id = sites.id and not stands_in order by number desc limit 1);

-- The sites whose current policies are near-copies, as the last update found them. `rank` orders a family's sites.
create table families (
    site_id integer primary key references sites (id),
    family integer not null,
    rank integer not null
);

-- The versions that count in any figure. Each is in force from `first_seen` until it is `replaced`.
create view v_policies as
select s.name as site, v.number as version, v.first_seen, v.last_seen,
    (select min(first_seen) from versions where site_id = s.id and number > v.number and not stands_in) as replaced,
    not exists (select 1 from versions where site_id = s.id and number > v.number and not stands_in) as current,
    v.document_id as document, d.words, m.reading_grade, m.vagueness
from versions v join sites s on s.id = v.site_id join documents d on d.id = v.document_id
left join measures m on m.document_id = d.id
where not v.stands_in and d.language = (select value from state where key = 'language')
    and coalesce(d.overruled, d.is_policy, 1)
    and not exists (select 1 from document_counts where document_id = d.id and not length(lemma_ids));

create view v_sightings as
select s.name as site, v.number as version, o.time
from versions v cross join sites s on s.id = v.site_id cross join observations o on o.site_id = v.site_id
where o.time between v.first_seen and v.last_seen and +o.document_id = v.document_id;

create view v_leading_topics as
select s.name as site, v.number as version, v.document_id as document,
    json_extract(r.result, '$.generation') as generation, t.value as topic
from versions v cross join sites s on s.id = v.site_id
cross join stage_results r on r.stage = 'topic_shares' and r.item = v.document_id
cross join json_each(r.result, '$.leading') t;

create view v_families as
select s.name as site, f.family from families f join sites s on s.id = f.site_id;
