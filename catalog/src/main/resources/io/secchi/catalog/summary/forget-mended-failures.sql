-- A streak is open only if it reaches the last run of its partition. The later steps judge each name
-- apart from the others, so a name with no such streak can go whole.
DELETE FROM failures
WHERE (connector, table_name, stream, name) IN (
  SELECT connector, table_name, stream, name
  FROM failures JOIN runs USING (connector, table_name, stream, seq)
  GROUP BY ALL
  HAVING count(next_at) = count(*))
