package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.core.Scratch;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableName;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.lineage.ColumnTracer;
import dev.weir.core.sql.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only people.email is sensitive, and only its values have the marker. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ColumnLineageTest {
  private static final String MARKER = "73519";
  private static final ColumnName EMAIL = new ColumnName("people", "email");

  private final EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary);
  private final Engine engine = session.engine();
  private final Map<String, List<ColumnName>> tables = new HashMap<>();

  ColumnLineageTest() {
    table(
        "people", "values ('1', 'a73519', 'Oslo'), ('2', 'b73519', 'Rome')", "id", "email", "city");
    table("orders", "values ('1', 'x', '5'), ('2', 'y', '6')", "id", "contact", "amount");
  }

  private void table(String name, String rows, String... columns) {
    engine.bind(
        TableName.of(name),
        new Relation.UserQuery("from (" + rows + ") t(" + String.join(", ", columns) + ")"));
    tables.put(name, Stream.of(columns).map(column -> new ColumnName(name, column)).toList());
  }

  @AfterAll
  void close() {
    session.close();
  }

  /** An x for each column that is hidden, and a dot for each that is shown. */
  private String hidden(String query) {
    List<String> names = engine.describe(new Relation.UserQuery(query)).names();
    return ColumnTracer.sources(engine.inspect(query).tree(), tables, names).stream()
        .map(
            sources ->
                sources.contains(EMAIL) || sources.contains(ColumnName.anyOf("people")) ? "x" : ".")
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " # ",
      quoteCharacter = '`',
      textBlock =
          """
          .x.    # from people
          x...   # select email, count(*), count(distinct email), max(city) from people group by 1
          x.     # select upper(p.email), sum(amount::int) from people p join orders o on p.id = o.id group by all
          x.     # select contact, amount from orders o join people p on lower(o.contact) = lower(p.email)
          x.     # select contact, amount from orders, people where contact = email
          x.     # select contact, amount from orders where contact in (select email from people)
          x.     # select contact, amount from orders o where not exists (from people where email = o.contact)
          x.     # select contact, amount from orders semi join people on contact = email
          x.     # select contact, amount from orders where (contact, amount) in (select email, city from people)
          x.     # select c, a from (select contact c, lower(contact) k, amount a from orders) join people on k = email
          .x...  # from people join orders using (id)
          .x...  # from people natural join orders
          x.     # select o.email, o.id from (select id, contact as email from orders) o join people using (email)
          .x..x. # from people a, people b
          x.     # select email_1, city_1 from (from people a, people b)
          .x     # select email, email_1 from (select contact as email, email from orders, people)
          x.     # with t(a, b) as (select email, city from people), u as (from t) from u
          ..     # with people as (select contact as email, id from orders) from people
          x      # with people as (select 1 as email) select email from main.people
          xx.    # with recursive r(a, b, n) as (select email, city, 1 from people union all select b, a, n + 1 from r where n < 3) from r
          .x.    # from orders union all from people
          .x.    # from orders except from people
          ..x    # select id, city from people union all by name select email, id from people
          ..     # select * exclude (email) from people
          .xx    # select * replace (email as city) from people
          ...    # select * replace (null as email) from people
          .x.    # select * rename (email as mail) from people
          x.     # select b, c from people t(a, b, c)
          .x.    # select max(columns(*)) from people
          ..     # select columns('^id|city') from people
          ..     # select min(columns(* exclude (email))) from people
          ...    # select count(columns(*)) from people
          x.     # select columns(c -> c like 'e%'), city from people
          x      # select * like 'e%' from people
          x.     # select concat(*columns(*)), id from people
          xx.    # select p, to_json(p), p.city from people p
          .      # select o from orders o, people
          x.     # select s.e, c from (select {e: email} as s, city as c from people)
          .x.    # select id, s.*, c from (select id, {e: email} as s, city as c from people)
          .x.    # select id, unnest([email]), city from people
          x.     # select e, city from people, unnest([email]) u(e)
          x.     # select list_transform([email], x -> x || id), list_transform([city], lambda x: x || id) from people
          x.     # select j -> 'a', k -> 'a' from (select to_json(email) j, to_json(city) k from people)
          xx.    # select email.upper(), p.email.upper(), city.upper() from people p
          xx.    # select email as e, e || '' as f, current_date from people
          x.     # select (select max(email) from people), (select count(email) from people)
          x      # select (select email) from people
          x.     # select x, y from people, lateral (select email as x, city as y)
          .x.x   # select row_number() over (partition by email), lag(email) over (), lag(id) over (order by email), lag(id, 1, email) over () from people
          x      # select mode() within group (order by email) from people
          .x     # select sum(id::int) filter (email like 'a%'), max(case when email < 'b' then 1 end) from people
          .x     # pivot people on id in ('1') using max(email) group by city
          x.     # pivot people on id in ('1') using max(city) group by email
          ..     # from people pivot (max(id) for email in ('a'))
          .xx    # unpivot people on email, city into name k value v
          x..    # unpivot people on id, city into name k value v
          .xx    # unpivot people on columns(* exclude (id))
          x      # select min from (summarize people)
          x      # select "upper(email)" from (select upper(email) from people)
          """)
  void hidesJustTheColumnsThatMayHoldItsValues(String expected, String query) {
    assertThat(hidden(query)).isEqualTo(expected);
  }

  @Test
  void noColumnThatIsShownHasTheMarker() {
    int ran = 0;
    int shown = 0;
    int queries = Integer.getInteger("weir.queries", 150);
    for (int seed = 0; seed < queries; seed++) {
      String query = query(new Random(seed * 7919L), 3);
      List<Row> rows;
      try {
        rows = engine.rows(new Relation.UserQuery("from (" + query + ") limit 300"));
      } catch (EngineException refused) {
        continue;
      }
      String hidden = hidden(query);
      ran++;
      for (int column = 0; column < hidden.length(); column++) {
        if (hidden.charAt(column) == '.') {
          shown++;
          for (Row row : rows) {
            assertThat(Json.text(row.values().get(column)))
                .as("column %d of %s", column, query)
                .doesNotContain(MARKER);
          }
        }
      }
    }
    assertThat(ran).isGreaterThan(queries / 2);
    assertThat(shown).isGreaterThan(ran);
  }

  /** Wraps a query in a random other one, with the names that the engine gives to its columns. */
  private String query(Random random, int depth) {
    if (depth == 0) {
      return random.nextInt(3) == 0 ? "from orders" : "from people";
    }
    String inner = query(random, depth - 1);
    List<String> names;
    try {
      names = engine.describe(new Relation.UserQuery("from (" + inner + ")")).names();
    } catch (EngineException refused) {
      return query(random, depth - 1);
    }
    String shape = SHAPES.get(random.nextInt(SHAPES.size()));
    for (String slot : List.of("$a", "$b", "$c")) {
      shape =
          shape.replace(
              slot, '"' + names.get(random.nextInt(names.size())).replace("\"", "\"\"") + '"');
    }
    return shape.replace("$r", query(random, Math.min(1, depth - 1))).replace("$q", inner);
  }

  private static final List<String> SHAPES =
      """
      select $a, $b, $c from ($q)
      select $a as email, $b as city, $c as id from ($q)
      select $a as $b, $b as $a, * from ($q)
      select $a as z, z as email_1, t.* from ($q) t
      select upper($a::text), $b from ($q)
      select * exclude ($a) from ($q)
      select * replace ($a as $b) from ($q)
      select * rename ($a as $b) from ($q)
      select * exclude (t.$a) from ($q) t, ($r) u
      select * rename (t.$a as city) from ($r) u, ($q) t
      select * replace (t.$a as id) from ($r) u, ($q) t
      select * rename (id as email) from ($r) u, ($q) t
      from ($q) t(city, id)
      from ($q) t, ($r) u
      from ($q) t join ($r) u using ($a)
      from ($r) t full join ($q) u using ($a)
      from ($q) t natural full join ($r) u
      from ($q) t positional join ($r) u
      select u.*, t.$a from ($q) t left join ($r) u using (id)
      select $a, $b from ($q) union all select $b, $c from ($q)
      select $a as x, $b as y from ($q) union all by name select $c as y, $a as w from ($q)
      from ($q) union all by name from ($r)
      with c(city) as ($q) from c x, c y
      with people as ($q), orders as (from people) select $a, * from orders
      select columns('e|y') from ($q)
      select columns('.*i.*')::text as "n_\\0" from ($q)
      select max(columns(*)) from ($q)
      select columns(c -> length(c) > 2), $a from ($q)
      select $a, * like '%i%' from ($q)
      select t as whole, $a from ($q) t
      select unnest(t), $a from ($q) t
      select $a, unnest({id: $b, city: $c}), $c as city from ($q)
      select s.*, $c from (select {city: $a, id: $b} as s, $c from ($q))
      select {e: $a} as t, $b as e from ($q)
      select t.e, $b from (select {e: $a} as t, $b from ($q)) s
      select [$a].list_transform(id -> [id::text, $b::text]) as id, $c from ($q)
      select (select $a) as city, (select max(x) from (select $b as x)) as id from ($q)
      select (select id from (select $a as id)) as a, (select $b from (select 1 as other)) as b from ($q)
      from ($q) t, lateral (select t.$a as z, $b as id)
      from ($q) t, unnest([t.$a]) u(city)
      select #2 as id, $a from ($q)
      select $a, list($b) as id, count($c) as city from ($q) group by all
      pivot ($q) on $a in ('1', 'Oslo') using first($b)
      unpivot ($q) on $a, $b into name id value city
      unpivot ($q) on columns(* exclude ($a))
      select v.* from ($q), (values ($a, $b)) v(id, city)
      """
          .lines()
          .toList();
}
