defaults:
  checks:
    null_rate: {maxRate: 0}
notify:
  - {webhook: '${HOOK}', events: [checks, health]}
tables:
  customers:
    schema: shop/customers.schema.json
    owner: crm
    timeZone: Europe/Berlin
    staleAfter: 36h
    masked: [email]
    includeMasked: true
    checks:
      string_pattern_rate:
        - {name: placeholder_email, column: email, pattern: '@example\.com$', severity: warn}
  orders:
    partitionBy: [dt]
    roles: {businessKey: [id], required: [id, customer_id]}
    samples: {limit: 5, groupBy: [region]}
    spc: {window: 5, minPoints: 2, minChange: 0.5}
    checks:
      referential_integrity:
        - {column: customer_id, references: {table: shop.customers, column: id}}
    rules:
      - {code: POSITIVE, column: amount, checks: {valid_range: {min: 0}}}
