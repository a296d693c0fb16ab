package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics.Effort;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SuiteCheck;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.TimeZone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTypesTest extends DatabaseFixture {
  @Test
  void valuesKeepTheirTypesAndDigits() {
    List<String> columns =
        """
        9007199254740993::int8 | BIGINT | 9007199254740993
        7::int2 | INTEGER | 7
        12345678901234567890.123456789012345678::numeric(38,18) | DECIMAL(38,18) | 12345678901234567890.123456789012345678
        1.234 | DECIMAL(38,9) | 1.234000000
        1e-12 | DECIMAL(38,12) | 0.000000000001
        1e40 | VARCHAR | 10000000000000000000000000000000000000000
        12.5::money | DECIMAL(38,9) | 12.500000000
        0.1::float4 | DOUBLE | 0.1
        0.1::float8 + 0.2 | DOUBLE | 0.30000000000000004
        'NaN'::float8 | DOUBLE | nan
        '-Infinity'::float8 | DOUBLE | -inf
        true | BOOLEAN | true
        '2026-03-29 02:30:00.000001'::timestamp | TIMESTAMP | 2026-03-29 02:30:00.000001
        '1900-01-01 05:45+05:45'::timestamptz | TIMESTAMP WITH TIME ZONE | 1900-01-01 00:00:00+00
        'infinity'::timestamptz | TIMESTAMP WITH TIME ZONE | infinity
        '-infinity'::date | DATE | -infinity
        '' | VARCHAR |\s
        chr(1) | VARCHAR | \1
        'a,"b"\\N' | VARCHAR | a,"b"\\N
        '"' | VARCHAR | "
        'ab'::char(4) | VARCHAR | ab
        '{"a":  1.10}'::json | VARCHAR | {"a":  1.10}
        'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid | VARCHAR | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        '\\x00ff'::bytea | VARCHAR | \\x00ff
        '10.0.0.1'::inet | VARCHAR | 10.0.0.1
        array[1, null] | INTEGER[] | [1, NULL]
        array['', 'NULL', null] | VARCHAR[] | ['', 'NULL', NULL]
        array['NaN', 1.5]::float8[] | DOUBLE[] | [nan, 1.5]
        array[1.25] | DECIMAL(38,9)[] | [1.250000000]
        array[1.25]::numeric(4,2)[] | DECIMAL(4,2)[] | [1.25]
        '{}'::date[] | DATE[] | []
        """
            .lines()
            .toList();
    StringJoiner create =
        new StringJoiner(", ", "create table \"Odd \"\"Table\"\"\" as select ", "");
    StringJoiner read = new StringJoiner(" union all ", "select seen from (", ") order by i");
    for (int i = 0; i < columns.size(); i++) {
      String name = "\"é '" + i + "?.\"\"\"";
      create.add(columns.get(i).substring(0, columns.get(i).indexOf(" | ")) + " as " + name);
      read.add(
          "select %d as i, ' | ' || typeof(max(%s)) || ' | ' || string_agg(%<s::text) as seen from odd"
              .formatted(i, name));
    }
    shop.execute(create.toString(), "insert into \"Odd \"\"Table\"\"\" default values");
    project.contract("odd", "from: {database: {connection: shop, table: 'Odd \"Table\"'}}");
    project.run(0);
    assertThat(project.rows(read.toString()))
        .containsExactlyElementsOf(
            columns.stream().map(line -> line.substring(line.indexOf(" | "))).toList());
  }

  @Test
  void aWholeNumberBeyondBigintIsReadBackFromItsResults() {
    shop.execute("create table orders as select 18446744073709551615::numeric(20) as id");
    table("orders", "columns: {id: {checks: [{max: {min: 0}}]}}");
    project.run(0);
    assertThat(project.writeDocs(Effort.QUICK).exits(0).err()).isEmpty();
    assertThat(project.rows("select observed from quality.results where check_type = 'max'"))
        .containsExactly("18446744073709551615");
  }

  @Test
  void anHourThatTheMachinesZoneRepeatsKeepsItsInstants() {
    shop.execute("create table orders as select '2026-10-25 00:30Z'::timestamptz as seen");
    table("orders");
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    try {
      project.run(0);
      assertThat(project.rows("from orders")).containsExactly("2026-10-25T00:30:00Z");
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void infinityIsPrintedByItsName() {
    shop.execute(
        "create table orders as select 'infinity'::timestamptz as a, '-infinity'::timestamp as b,"
            + " 'infinity'::date as c");
    table("orders");
    project.run(0);
    assertThat(project.rows("from orders")).containsExactly("infinity|-infinity|infinity");
  }

  @Test
  void lineBreaksStayInTheirRow() {
    shop.execute("create table orders as select 1 as id, E'a\\r\\n0,\"{}\"\\n' as note");
    table("orders");
    project.run(0);
    assertThat(project.rows("select note from orders")).containsExactly("a\r\n0,\"{}\"\n");
  }

  @Test
  void aValueThatNoTypeHoldsIsQuarantinedUnlessItIsDeclaredAsText() {
    shop.execute(
        "create table orders (id int, amount numeric(5,2), day date, grid int[])",
        "insert into orders values (1, 1.5, '2026-01-01', '{1}'), (2, 'NaN', null, null), (3, null,"
            + " '0044-03-15 BC', null), (4, null, null, '{{1},{2}}')");
    table("orders", "max_invalid: 3");
    project.run(0);
    assertThat(project.rows("select orders::text from orders"))
        .containsExactly("{'id': 1, 'amount': 1.50, 'day': 2026-01-01, 'grid': [1]}");
    assertThat(project.rows("select errors[1].value from quarantine.orders order by line"))
        .containsExactly("NaN", "0044-03-15 BC", "[[\"1\"],[\"2\"]]");

    table("orders", "columns: {id: int, amount: text, day: text, grid: text}");
    project.replay("orders").exits(0);
    assertThat(project.ids()).hasSize(4);
  }

  @Test
  void aRowPastTheLimitIsRefused() {
    shop.execute(
        "create table orders as select repeat('x', 9000000) as note from generate_series(1, 3)");
    table("orders");
    project.run(1).says("row 1 is longer than the limit of 8 MiB");
  }

  @ParameterizedTest
  @CsvSource({"jdbc:sqlite:, datetime", "jdbc:duckdb:, timestamp"})
  void anyOtherDriverIsReadAndChecked(String driver, String time) {
    String url = driver + project.root().resolve("other.db");
    project.write("weir.yml", "connections: {shop: '" + url + "'}");
    ProjectFolder.execute(
        url,
        "create table orders (id bigint primary key, amount decimal(6,2), note text, seen "
            + time
            + ")");
    ProjectFolder.execute(
        url,
        "insert into orders values (1, 1.5, '', '2026-03-08 02:30:00'), (9007199254740993, null,"
            + " null, null)");
    table("orders", "load: append", "checks: [{unique: id}]");
    project.run(0);
    ProjectFolder.execute(url, "insert into orders values (2, 2, 'b', null)");
    project.run(0);
    project.run(0);
    assertThat(project.rows("select id, amount::text, note, year(seen) from orders order by id"))
        .containsExactly("1|1.50||2026", "2|2.00|b|null", "9007199254740993|null|null|null");
    assertThat(delivered("orders")).containsExactly("2", "1");

    ProjectFolder.execute(url, "update orders set note = 'c' where id = 2");
    project.run(1).says("1 row of the source changed");

    ProjectFolder.execute(url, "create table known as select 1 as id");
    Path suite = project.write("suite.yml", "checks: [{references: {columns: id, to: known.id}}]");
    new SuiteCheck(url, suite)
        .in(project)
        .databaseTable("orders")
        .run()
        .exits(1)
        .says("2 of 3 rows failed");
  }

  @Test
  void aTimeOfDayKeepsItsSeconds() {
    String url = "jdbc:duckdb:" + project.root().resolve("other.db");
    project.write("weir.yml", "connections: {shop: '" + url + "'}");
    ProjectFolder.execute(
        url,
        "create table shifts as select unnest([time '10:00:00', time '10:00:01.5']) as begins");
    table("shifts", "load: replace");
    project.run(0);
    assertThat(project.rows("from shifts order by 1")).containsExactly("10:00:00", "10:00:01.5");
  }

  /** It needs a server and a driver: {@code -Dweir.mysql=URL} names a database to write in. */
  @Test
  @Tag("slow")
  @Tag("mariadb")
  void mySqlKeepsWhatItsDriversWouldChange() {
    String url = System.getProperty("weir.mysql");
    project.write("weir.yml", "connections: {shop: '" + url + "'}");
    ProjectFolder.execute(url, "drop table if exists orders");
    ProjectFolder.execute(
        url,
        "create table orders (id int primary key, flag tinyint(1), one bit(1), y year, t time(1), d"
            + " date, seen datetime, sent timestamp null, f float, u bigint unsigned)");
    ProjectFolder.execute(
        url,
        "insert ignore into orders values (1, 7, 1, 2026, '-838:59:58.5', '1582-10-10', '2026-03-29"
            + " 02:30:00', from_unixtime(60), 1.2345678, 18446744073709551615)");
    ProjectFolder.execute(
        url, "insert ignore into orders (id, d) values (2, '0000-00-00'), (3, null)");
    table("orders", "load: append", "max_invalid: 1");
    project.run(0).says("d = '0000-00-00'");
    assertThat(project.writeDocs(Effort.QUICK).exits(0).err()).isEmpty();
    assertThat(project.rows("select * replace (d::text as d) from orders where id = 1"))
        .containsExactly(
            "1|7|true|2026|-838:59:58.5|1582-10-10|2026-03-29T02:30:00|1970-01-01T00:01:00Z|1.2345678|18446744073709551615");
    ProjectFolder.execute(url, "update orders set flag = 8 where id = 1");
    project.run(1).says("1 row of the source changed");

    Path suite = project.write("suite.yml", "columns: {id: {checks: [decreasing]}}");
    new SuiteCheck(url, suite)
        .in(project)
        .query("select id from orders order by id desc")
        .run()
        .exits(0);
  }

  @Test
  void aMissingDriverIsNamed() {
    project.write("weir.yml", "connections: {shop: 'jdbc:nosuch://127.0.0.1/shop?password=hush'}");
    table("orders");
    assertThat(project.run(3).says("jdbc:nosuch", "WEIR_CLASSPATH").out()).doesNotContain("hush");
  }
}
