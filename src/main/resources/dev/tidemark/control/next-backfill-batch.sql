select number
from (select number, moved_at from tidemark.backfill_batch
      where load = :#load and loaded_at is null order by number limit 1) oldest
where moved_at is null
