scenarios:
  - slow: true
    steps:
      - write: {weir.yml: '', tables/orders.yml: "from: {files: in/*.csv}\ncolumns: {quantity: int}"}
        run: git init -q -b main && git add . && git -c user.name=a -c user.email=a commit -qm a
      - write: {tables/orders.yml: "from: {files: in/*.csv}\ncolumns: {quantity: bigint}"}
        block: git show
        run: test -s orders.avsc
      - run: weir contract compat <(git show main:tables/orders.yml) tables/orders.yml
        prints: 'int -> bigint'
  - slow: true
    replace: {../old: old}
    steps:
      - write:
          weir.yml: 'macros: {dollars(cents): cents / 100}'
          tables/revenue.yml: 'from: {sql_file: revenue.sql}'
          tables/revenue.sql: select dollars(250) as total
        run: git init -q -b main && git add . && git -c user.name=a -c user.email=a commit -qm a
      - write: {weir.yml: 'macros: {dollars(cents): cents / 1000}'}
        block: git worktree
        says: [/ 1000, weir plan]
