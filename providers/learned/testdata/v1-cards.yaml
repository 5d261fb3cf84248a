version: 1
name: teas_cards
summary: Gets rows from shop.test (teas cards), given kind.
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
    path: /cards
    query:
      $form:
        kind: ${kind}
    check:
      status: [200]
      kind: html
      landmarks: [main]
result:
  kind: rows
  css: ul.teas > li.tea
  fields:
    - name: url
      type: string
      at: a
      attr: href
    - name: title
      type: string
      at: a
    - name: price
      type: number
      at: span.price
    - name: text
      type: string
actions:
  - do: open
    value: https://shop.test/cards?kind=${kind|escape}
