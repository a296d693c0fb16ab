package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.JavaRegex;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.UserRegex;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

class RegexTest {
  private final EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterProperty
  void close() {
    session.close();
  }

  private List<Object> search(String regex, List<String> texts) {
    Relation rows =
        new Relation.UserQuery(
            "SELECT unnest("
                + session
                    .engine()
                    .print(new Expr.Call(Fn.LIST, texts.stream().map(Sql::literal).toList()))
                + ") AS v");
    return session
        .engine()
        .rows(rows.select(Sql.call(Fn.SEARCH, Sql.column("v"), Sql.literal(regex)).as("found")))
        .stream()
        .map(row -> row.get("found"))
        .toList();
  }

  @Example
  void meansWhatItDoesInPython() {
    assertThat(search("^\\w+$", List.of("Осло", "abc\n", "a b", "abc\n\n")))
        .containsExactly(true, true, false, false);
    assertThat(search("^\\d{,2}\\Z", List.of("٣٤", "", "1\n"))).containsExactly(true, true, false);
    assertThat(search("(?P<a_b>x)(?P=a_b)(?!y)", List.of("xxz", "xxy")))
        .containsExactly(true, false);
    assertThat(search("^[[&&a]+{$", List.of("[&a{", "b{"))).containsExactly(true, false);
    assertThat(search("^(a{40}){40}$", List.of("a".repeat(1600), "a")))
        .containsExactly(true, false);
  }

  @Property(tries = 400, seed = "2")
  void theEngineAgreesWithJava(
      @ForAll("regexes") String regex, @ForAll("texts") List<String> texts) {
    Pattern java = UserRegex.compile(regex);

    assertThat(search(regex, texts))
        .isEqualTo(texts.stream().map(text -> java.matcher(text).find()).toList())
        .isEqualTo(texts.stream().map(new JavaRegex(regex).compile()::test).toList());
  }

  @Provide
  Arbitrary<String> regexes() {
    Arbitrary<String> atom =
        Arbitraries.of(
            "a",
            "B",
            "я",
            ".",
            "\\w",
            "\\W",
            "\\d",
            "\\s",
            "\\S",
            "[\\w-]",
            "[^\\s@]",
            "[\\S]",
            "[a-я]",
            "\\.",
            "\\n",
            "(a|1)",
            "(?:a$|B)",
            "'");
    Arbitrary<String> piece =
        Arbitraries.oneOf(
            Combinators.combine(atom, Arbitraries.of("", "", "*", "+", "?", "{2}", "{,2}", "+?"))
                .as(String::concat),
            Arbitraries.of("^", "$", "\\b", "\\B", "|", "(?=a)", "\\Z"));
    return Combinators.combine(
            Arbitraries.of("", "", "(?i)", "(?s)", "(?m)"), piece.list().ofMinSize(1).ofMaxSize(4))
        .as((flags, pieces) -> flags + String.join("", pieces));
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.strings()
        .withChars("aaaBb1 _.@'\n\r\u000B\u001CяЯ٣\u00A0")
        .ofMaxLength(4)
        .list()
        .ofSize(40);
  }
}
