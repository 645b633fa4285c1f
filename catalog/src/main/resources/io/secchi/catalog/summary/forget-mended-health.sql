-- A side of health has nothing open if its last bad verdict came before a good one. Runs that are
-- stamped in the future close nothing.
DELETE FROM health_verdicts
WHERE status IS NOT NULL AND (connector, table_name, name) IN (
  SELECT connector, table_name, name FROM health_verdicts
  GROUP BY ALL
  HAVING max(captured_at) FILTER (status IS NOT NULL)
    < max(captured_at) FILTER (captured_at <= {{now}} + {{clock_tolerance}}))
