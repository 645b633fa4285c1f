source: {prefix: lake/providers/shop/orders/, filter: parquet, recursive: true}
input:
  type: parquet
  schema:
    columns:
      id: {type: int64, required: true}
    extra_fields: ignore
transforms:
  - {type: rename_columns, mapping: {amount: total}}
rules:
  - {code: POSITIVE, column: total, checks: {valid_range: {min: 0}}}
dataset_rules:
  - {code: NOT_EMPTY, metric: row_count, min: 1}
