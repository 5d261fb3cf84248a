version: 1
name: teas
summary: Gets rows from shop.example.com (teas), given kind.
site: https://shop.example.com
learned: "2026-12-25"
mode: compiled
writes: false
inputs:
  - name: kind
    type: string
    examples: [green, black]
steps:
  - method: GET
    origin: https://shop.example.com
    path: /api/teas
    query:
      $form:
        kind: ${kind}
    headers:
      Accept: application/json
    check:
      status: [200]
      kind: json
result:
  kind: rows
  json: $.teas
  fields:
    - name: name
      type: string
    - name: price
      type: number
