version: 1
name: teas_table
summary: Gets rows from shop.test (teas table), given kind.
site: https://shop.test
learned: "2026-12-25"
mode: compiled
writes: false
inputs:
  - name: kind
    type: string
    examples: [green, black]
steps:
  - method: GET
    origin: https://shop.test
    path: /table
    query:
      $form:
        kind: ${kind}
    check:
      status: [200]
      kind: html
result:
  kind: rows
  css: table.teas > tbody > tr
  heading: name price
  fields:
    - name: name
      type: string
      at: td#1
    - name: name_url
      type: string
      at: td#1 > a
      attr: href
    - name: price
      type: string
      at: td#2
    - name: column_3
      type: string
      at: td#3
actions:
  - do: open
    value: https://shop.test/table?kind=${kind|escape}
