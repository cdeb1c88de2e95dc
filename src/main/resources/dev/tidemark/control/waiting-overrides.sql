select id, step, only_window, allow_shrink,
    to_char(from_time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as from_time,
    to_char(before_time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as before_time
from tidemark.overrides
where state = 'waiting' and job = :#job
