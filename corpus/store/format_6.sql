-- Set where the attempt saw again what this observation holds, which is then not stored a second time.
alter table outcomes add column observation_id integer references observations (id);
create index outcomes_confirming on outcomes (site_id, time) where observation_id is not null;

drop view v_sightings;
create view v_sightings as
select s.name as site, v.number as version, o.time
from versions v cross join sites s on s.id = v.site_id cross join observations o on o.site_id = v.site_id
where o.time between v.first_seen and v.last_seen and +o.document_id = v.document_id
union all
select s.name, v.number, c.time
from versions v cross join sites s on s.id = v.site_id cross join outcomes c on c.site_id = v.site_id
cross join observations o on o.id = c.observation_id
where c.observation_id is not null and c.time between v.first_seen and v.last_seen and +o.document_id = v.document_id;

-- A running server asks before every page whether a site was changed, and must not read them all to find out.
insert into state values ('site edits', 0);
create trigger count_site_edits after update of columns, paused on sites
when old.columns != new.columns or old.paused != new.paused
begin update state set value = value + 1 where key = 'site edits'; end;

-- A damaged list is left for `check` to report.
update segment_lemmas set lemma_ids = from_four_bytes(lemma_ids)
where typeof(lemma_ids) = 'blob' and length(lemma_ids) % 4 = 0;
update document_counts set lemma_ids = from_four_bytes(lemma_ids)
where typeof(lemma_ids) = 'blob' and length(lemma_ids) % 4 = 0;

-- The search index merges its pieces sixteen at a time and not four, which saves a fifth of an import's writing time.
insert into segments_fts (segments_fts, rank) values ('automerge', 16);
insert into segments_fts (segments_fts, rank) values ('crisismerge', 32);
