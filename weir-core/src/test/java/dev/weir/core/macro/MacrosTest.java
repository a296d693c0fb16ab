package dev.weir.core.macro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.config.YamlParser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MacrosTest {
  private static final String SETTINGS =
      """
      dollars(cents): cents / 100.0
      Mine(a, B): dollars(a) + DOLLARS(b) -- in dollars
      is_paid(): status = 'paid'
      paid(status): is_paid() and status
      total(x): sum(x)
      counted(x): count(x)
      statuses(): ('a', 'b')
      money(): decimal(16, 2)
      as_type(x, t): cast(x as t)
      part(unit, d): extract(unit from d)
      earlier(n, unit): now() - interval n unit
      agg(fn, x): fn(x)
      day_of(date): date::date > date '2020-01-01' and cast(date as date) is null
      year_of(year): extract(year from year) + interval 1 year
      local(time, zone): time at time zone zone
      city(a): a.city || t.a || 'a' || "a" /* a */ || length(a)
      pack(a): "{a: a, 'b': struct_pack(a := a)}"
      recent(t): select * from t where t.n > 0;
      rate(code): select r.rate from rates r where currency = code
      scaled(xs, k): list_transform(xs, x -> x * k)
      """;

  private static Macros macros(String yaml) {
    return Macros.read(Optional.of(YamlParser.parse(yaml, "weir.yml")));
  }

  private static Node expand(String yaml, String sql) {
    return macros(yaml).expand(Node.file("q.sql", sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '~',
      textBlock =
          """
          1 / dollars(a + b) ==> 1 / ((a + b) / 100.0)
          2-dollars(-1) ==> 2-((-1) / 100.0)
          DoLLars /* c */ ( t.cents ) ==> (t.cents / 100.0)
          dollars(dollars(cents)) ==> ((cents / 100.0) / 100.0)
          dollars(f(a, [1, 2], ')')) ==> (f(a, [1, 2], ')') / 100.0)
          dollars({column}) ==> ({column} / 100.0)
          dollars(not(a)) ==> ((not(a)) / 100.0)
          dollars((a) + (b)) ==> (((a) + (b)) / 100.0)
          mine(b, a) ==> ((b / 100.0) + (a / 100.0))
          not is_paid() ==> not (status = 'paid')
          paid(x) ==> ((status = 'paid') and x)
          total(a + b) over () ==> sum(a + b) over ()
          counted(distinct a) + counted(*) ==> count(distinct a) + count(*)
          s in statuses() ==> s in ('a', 'b')
          cast(a as money()) + a::money() ==> cast(a as decimal(16, 2)) + a::decimal(16, 2)
          as_type(a + 1, double precision) ==> cast((a + 1) as double precision)
          part(year, d) ==> extract(year from d)
          earlier(n + 1, day) ==> (now() - interval (n + 1) day)
          earlier(n, day) + earlier(3, day) ==> (now() - interval (n) day) + (now() - interval 3 day)
          select (select total(a)), total(a) ==> select (select sum(a) AS total_a), sum(a) AS total_a
          agg(max, a) ==> max(a)
          day_of(d) ==> (d::date > date '2020-01-01' and cast(d as date) is null)
          year_of(d) ==> (extract(year from d) + interval 1 year)
          local(t, 'UTC') ==> (t at time zone 'UTC')
          city(home) ==> (home.city || t.a || 'a' || "a" /* a */ || length(home))
          pack(1) ==> ({a: 1, 'b': struct_pack(a := 1)})
          from recent(orders) o ==> from (select * from orders where orders.n > 0) o
          rate(o.currency) ==> (select r.rate from rates r where currency = o.currency)
          scaled(x, 2) ==> list_transform(x, x -> x * 2)
          'it\\'s' || dollars(a) || 'it\\'s' ==> 'it\\'s' || (a / 100.0) || 'it\\'s'
          '\\' || dollars(a) || '\\' ==> '\\' || (a / 100.0) || '\\'
          select dollars(o.a), dollars(a)from o ==> select (o.a / 100.0) AS dollars_a, (a / 100.0) AS dollars_a_2 from o
          select total(a) t, f(1, total(a), 2) ==> select sum(a) t, f(1, sum(a), 2)
          select 1 group by 1, total(a), 2 ==> select 1 group by 1, sum(a), 2
          select a is distinct from b, total(a) ==> select a is distinct from b, sum(a) AS total_a
          select a is distinct from total(a) ==> select a is distinct from sum(a)
          select distinct on (a) total(a) ==> select distinct on (a) sum(a) AS total_a
          """)
  void expandsACall(String sql, String expected) {
    Node expanded = expand(SETTINGS, sql);
    assertThat(expanded.text()).isEqualTo(expected);
    assertThat(expanded.written()).isEqualTo(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'dollars(a)' || 'it''s dollars(a)' || e'\\' dollars(a)' || $x$ dollars(a) $x$",
        "\"dollars(a)\" + `dollars(a)` + \"dollars\"(a)",
        "a -- dollars(a)\n /* /* x */ dollars(a) */",
        "dollars + t.dollars + main.dollars(a) + my_dollars(a) + édollars(a)",
        "with dollars(a) as (select 1) from (values (1)) total(a), (values (1)) as paid(a)"
      })
  void leavesAloneWhatIsNoCall(String sql) {
    Node written = Node.file("q.sql", sql);
    assertThat(macros(SETTINGS).expand(written)).isSameAs(written);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '~',
      textBlock =
          """
          1 + dollars(a, b) ==> q.sql:1:5: the macro dollars(cents) at weir.yml:1 takes 1 argument, and this call gives 2.
          dollars() ==> this call gives 0
          part(, d) ==> give each argument of part(unit, d)
          dollars(cents := 1) ==> give each argument
          dollars(a ==> q.sql:1:1: the bracket after dollars is not closed.
          rate(currency) ==> q.sql:1:6: the macro rate at weir.yml:19 has its own 'currency'
          rate(upper(r.code)) ==> has its own 'r'
          scaled(xs, x + 1) ==> has its own 'x'
          """)
  void refusesAWrongCall(String sql, String message) {
    assertThatThrownBy(() -> expand(SETTINGS, sql))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '~',
      textBlock =
          """
          f: 1 ==> weir.yml:1: expected a macro's name and parameters
          f(a b): 1 ==> expected a macro's name
          f(a,): 1 ==> expected a macro's name
          {f(a, b): 1} ==> on a line of their own
          ROUND(a): 1 ==> 'round' is already a function
          coalesce(a): 1 ==> 'coalesce' is already a function
          f(end): 1 ==> 'end' is a keyword
          f(a, A): 1 ==> two parameters named a
          f(a): 1 | F(a, b): 2 ==> weir.yml:2: the macro f is also defined at weir.yml:1
          f(a): ==> expected the macro's SQL
          f(a): [a] ==> in quotes
          f(a): a, 1 ==> weir.yml:1:8: a macro is one expression
          f(a): a as b ==> put AS after the call
          f(a): a) + (1 ==> has no partner
          f(a): a || 'x ==> a quote in the macro f is not closed
          f(a): ({{ a }} / 100) ==> weir.yml:1:8: this is Jinja
          f(a): g(a) | g(a): 1 + f(a) ==> weir.yml:2:11: the macro f calls itself (f -> g -> f)
          """)
  void refusesAWrongDefinition(String yaml, String message) {
    assertThatThrownBy(() -> macros(yaml.replace(" | ", "\n")))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"m%d(x) + m%<d(x)", "m%d(x + x)", "m%d(m%<d(x))", "m%d(m%<d(1)) + m%<d(1)"})
  void refusesExponentialGrowth(String body) {
    StringBuilder yaml = new StringBuilder("m0(x): x\n");
    for (int i = 1; i < 30; i++) {
      yaml.append("m" + i + "(x): " + body.formatted(i - 1) + "\n");
    }
    assertThatThrownBy(() -> expand(yaml.toString(), "1 +\n m29(a)"))
        .hasMessageStartingWith("q.sql:2:2: expanding the macros");
  }

  @Test
  void refusesDeepNesting() {
    assertThatThrownBy(() -> expand("f(x): x", "f(".repeat(20_000) + "1" + ")".repeat(20_000)))
        .hasMessageContaining("nested over 64 calls");
  }

  @Test
  void eachCharacterKeepsItsPlace() {
    SourceText sql = expand(SETTINGS, "1 +\n  mine(p, q) + z").source();
    assertThat(sql.placeOf(sql.text().indexOf('q'))).hasToString("q.sql:2:11");
    assertThat(sql.placeOf(sql.text().indexOf('z'))).hasToString("q.sql:2:16");
    assertThat(sql.placeOf(sql.text().lastIndexOf('/')))
        .hasToString(
            "weir.yml:1:23, in the macro dollars, called at weir.yml:2:26, in the macro mine,"
                + " called at q.sql:2:3");
  }

  @Property(seed = "17", tries = 500)
  void anyTextIsExpandedOrRefusedAtAPlace(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> parts =
        List.of(
            "f", "g", "x", "(", "(", ")", ")", ",", "[", "]", "'", "\"", "--", "\n", "/*", "*/",
            " ", "select ", " as ", "->", "lambda ", "\\", "$$", "f(x)");
    Supplier<String> text =
        () ->
            Stream.generate(() -> parts.get(random.nextInt(parts.size())))
                .limit(1 + random.nextInt(9))
                .collect(Collectors.joining());
    Node setting = Node.of("weir.yml:1", Map.of("f(x)", random.nextBoolean() ? "x" : text.get()));
    try {
      SourceText sql =
          Macros.read(Optional.of(setting)).expand(Node.file("q.sql", text.get())).source();
      for (int at = 0; at <= sql.text().length(); at++) {
        assertThat(sql.placeOf(at).location()).matches("q.sql:\\d+:\\d+|weir.yml:1");
      }
    } catch (WeirException refused) {
      assertThat(refused.location()).matches("q.sql:\\d+:\\d+|weir.yml:1");
    }
  }
}
