version: 2
name: tea_note
summary: Changes the note and the tags of a tea on the menu.
site: https://shop.test
learned: "2026-12-29"
mode: compiled
writes: true
inputs:
  - {name: tea, type: string, examples: [Sencha, Uva]}
  - {name: note, type: string, examples: [Fresh, Sharp]}
  - {name: kinds, type: array, examples: ['["Green"]', '["Black","Herbal"]'], options: [Green, Black, Herbal]}
  - {name: gift, type: boolean, examples: ["true", "false"]}
steps:
  - method: GET
    origin: https://shop.test
    path: /
    check: {status: [200], kind: html}
    choose:
      - name: kind_id
        in: {after: kinds=}
        options: $.*
        label: {json: $}
        take:
          kind_id: {key: true}
        match: ${kinds}
        many: true
  - method: GET
    origin: https://shop.test
    path: /menu
    check: {status: [200], kind: json}
    take:
      document: {document: true}
  - method: POST
    origin: https://shop.test
    path: /menu
    headers: {Content-Type: application/json}
    body:
      $json:
        $edit:
          from: ${document}
          changes:
            - at: [teas, {name: '${tea}'}]
              set:
                note: ${note}
                tags: {$list: '${kind_id|list}'}
                gift: {$boolean: '${gift}'}
    write: true
    check: {status: [200], kind: json, has: [$.rev]}
result: {kind: none}
readBack:
  step: {method: GET, origin: https://shop.test, path: /menu, check: {status: [200], kind: json}}
  shows: ['${note}']
receipt:
  id: {json: $.rev}
