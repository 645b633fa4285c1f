-- The runs that judged each table. A stream is a sequence of runs that judge the same things:
-- the checks, the series, or one side of health. seq numbers the runs of a stream, and nth those
-- of one partition.
WITH judged AS (
  SELECT DISTINCT connector, table_name, 'CHECK' AS stream, partition_path, captured_at, run_id FROM checks
  UNION ALL
  SELECT DISTINCT connector, table_name, 'SERIES', partition_path, captured_at, run_id FROM spc
  UNION ALL
  SELECT DISTINCT connector, table_name, name, NULL, captured_at, run_id FROM health_verdicts
  -- Nothing asks about the runs of a side of health that has never been bad.
  SEMI JOIN (FROM health_verdicts WHERE status IS NOT NULL) USING (connector, table_name, name)
), partitions AS (
  SELECT *, regexp_extract_all(lower(partition_path), '[^/=]+=')::VARCHAR AS layout,
    row_number() OVER (ORDER BY {{partition_order}}, partition_path) AS position
  FROM (SELECT DISTINCT partition_path FROM judged WHERE partition_path IS NOT NULL)
), placed AS (
  SELECT judged.*, coalesce(layout, '') AS layout, coalesce(position, 0) AS position,
    -- Nothing tells whether such a run came before or after the others. So it has a sequence of
    -- its own, in which it can open a finding, and it closes none of theirs.
    captured_at > {{now}} + {{clock_tolerance}} AS in_future
  FROM judged LEFT JOIN partitions USING (partition_path)
), numbered AS (
  SELECT *,
    row_number() OVER of_stream AS seq,
    row_number() OVER of_partition AS nth,
    lead(captured_at) OVER of_partition AS next_at,
    position > coalesce(max(position) OVER (
      PARTITION BY connector, table_name, stream, layout
      ORDER BY captured_at, run_id NULLS FIRST, position
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS adds_partition
  FROM placed
  WINDOW
    of_stream AS (
      PARTITION BY connector, table_name, stream ORDER BY captured_at, run_id NULLS FIRST, position),
    of_partition AS (
      PARTITION BY connector, table_name, stream, position, in_future
      ORDER BY captured_at, run_id NULLS FIRST)
)
SELECT *,
  count(*) FILTER (adds_partition) OVER (of_stream ORDER BY seq) AS partitions_added,
  -- The newest run says how the table is partitioned now.
  layout = arg_max(layout, (NOT in_future, seq)) OVER of_stream AS in_current_layout
FROM numbered
WINDOW of_stream AS (PARTITION BY connector, table_name, stream)
