package dev.weir.core.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.SqlText;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Holds one check of one table: its kind, its arguments and its options.
 *
 * @param name unique within the table
 * @param place where it is written
 * @param expectation null unless it comes from a Great Expectations suite
 * @param named whether the contract gives its name, which makes it a rule whose violations are kept
 * @param waiver null unless it has {@code warn_until}
 */
public record Check(
    String name,
    CheckType type,
    Args args,
    @Nullable String description,
    @Nullable RowFilter where,
    List<Ref.Column> by,
    Tolerance tolerance,
    OnFail onFail,
    Node place,
    @Nullable GxExpectation expectation,
    boolean named,
    @Nullable Waiver waiver) {
  /** These keys may stand beside any check in a contract. */
  public static final List<String> OPTIONS =
      List.of(
          "name",
          "description",
          "where",
          "by",
          "mostly",
          "max_failures",
          "on_fail",
          "warn_until",
          "enabled");

  /** Creates a check as a contract writes it. */
  public Check(
      String name,
      CheckType type,
      Args args,
      @Nullable String description,
      @Nullable RowFilter where,
      List<Ref.Column> by,
      Tolerance tolerance,
      OnFail onFail,
      Node place) {
    this(
        name,
        type,
        args,
        description,
        where,
        by,
        tolerance,
        onFail,
        place,
        null,
        !name.isEmpty(),
        null);
  }

  /** Names each check that has an empty name after its columns and its kind. */
  public static List<Check> withNames(List<Check> checks) {
    Set<String> taken = new HashSet<>();
    for (Check check : checks) {
      if (!check.name.isEmpty() && !taken.add(check.name)) {
        throw check.place.error("another check is also named '" + check.name + "'. Rename one.");
      }
    }
    List<Check> named = new ArrayList<>();
    for (Check check : checks) {
      String stem = String.join("_", Sql.concat(check.columns(), List.of(check.type.name())));
      String name = check.name.isEmpty() ? Names.firstFree(stem, taken::add) : check.name;
      named.add(check.copy(name, check, check.tolerance, check.onFail));
    }
    return named;
  }

  /** Returns the same check with another consequence and no limit on its failures. */
  public Check unlimited(OnFail consequence) {
    return with(new Tolerance(null, Long.MAX_VALUE), consequence);
  }

  public Check with(Tolerance limit, OnFail consequence) {
    return copy(name, this, limit, consequence);
  }

  /** Returns a check of another kind, on the same rows and in the same groups. */
  Check as(CheckType other, Args otherArgs) {
    return new Check(name, other, otherArgs, null, where, by, tolerance, onFail, place);
  }

  /** Returns the check with the arguments that its suite computes from this moment. */
  public Check at(Instant now) {
    GxExpectation.Timed timed = timed();
    return timed == null ? this : copy(name, timed.checkAt().apply(now), tolerance, onFail);
  }

  /** Copies this check, with the arguments, the filter and the expectation of {@code source}. */
  private Check copy(String name, Check source, Tolerance limit, OnFail onFail) {
    RowFilter where = source.where;
    GxExpectation origin = source.expectation;
    return new Check(
        name,
        type,
        source.args,
        description,
        where,
        by,
        limit,
        onFail,
        place,
        origin,
        named,
        waiver);
  }

  /** Returns this check with {@code warn_until}. */
  public Check warningUntil(LocalDate day) {
    return under(new Waiver(day, onFail, tolerance, Waiver.State.WRITTEN));
  }

  /** Returns the check as its waiver makes it act at a moment. */
  public Check asOf(Instant moment) {
    Waiver then = waiver == null ? null : waiver.asOf(moment);
    return then == null || then.equals(waiver) ? this : under(then);
  }

  private Check under(Waiver other) {
    boolean isActive = other.state() == Waiver.State.ACTIVE;
    // The limit of a check that sets rows aside allows no failing row into the table.
    Tolerance limit = isActive && other.onFail().setsAside() ? Tolerance.NONE : other.tolerance();
    OnFail consequence = isActive ? OnFail.WARN : other.onFail();
    return new Check(
        name,
        type,
        args,
        description,
        where,
        by,
        limit,
        consequence,
        place,
        expectation,
        named,
        other);
  }

  public boolean hasWaiver(Waiver.State state) {
    return waiver != null && waiver.state() == state;
  }

  public CheckResult result(
      Status status,
      String finding,
      @Nullable RowCounts rows,
      @Nullable Object observed,
      List<Sample> samples,
      List<GroupResult> groups) {
    return new CheckResult(
            name,
            type.name(),
            columns(),
            sentence(),
            description,
            status,
            finding,
            rows,
            observed,
            samples,
            groups)
        .noting(waiver == null ? null : waiver.note());
  }

  private GxExpectation.@Nullable Timed timed() {
    return expectation == null ? null : expectation.timed();
  }

  /**
   * Returns a hash of all that could change the result, a {@code define}'s SQL included. The name,
   * descriptions and comments do not count.
   */
  public String fingerprint() {
    GxExpectation.Timed timed = timed();
    Map<String, @Nullable Object> given = new TreeMap<>();
    args.written()
        .forEach((param, value) -> given.put(param, args.isCode(param) ? null : value.plain()));
    Node kwargs =
        expectation == null || timed != null ? null : expectation.config().require("kwargs");
    return Fingerprint.of(
        Arrays.asList(
            type.name(),
            timed != null ? timed.kwargs().plain() : given,
            Lists.map(refs(Ref.Code.class), code -> SqlText.withoutComments(code.node().text())),
            kwargs == null ? null : kwargs.get("row_condition").map(Node::plain).orElse(null),
            Lists.map(by, Ref.Column::name),
            tolerance,
            onFail));
  }

  /** Says how its SQL, or a parameter of its suite, reads the clock. */
  public ClockUse clockUse(Engine engine) {
    return refs(Ref.Code.class).stream()
        .map(code -> code.clockUse(engine))
        .reduce(timed() == null ? ClockUse.NONE : ClockUse.MOMENT, ClockUse::or);
  }

  /** Unlike {@link #clockUse}, this parses nothing, and so cannot fail. */
  public boolean mayReadClockInSql() {
    return refs(Ref.Code.class).stream()
        .anyMatch(code -> ClockUse.atMost(code.node().text()) != ClockUse.NONE);
  }

  public boolean readsClock(Engine engine) {
    return type.expiry().isPresent() || clockUse(engine) != ClockUse.NONE;
  }

  /** Returns the first moment at which the same rows may give another result. */
  public Instant expiry(Engine engine, CheckResult result, Instant moment) {
    Instant own = type.expiry().map(when -> when.of(args, result, moment)).orElse(Instant.MAX);
    return Collections.min(List.of(own, clockUse(engine).expiry(moment)));
  }

  /** Returns a hash of what it demands, without its name, description or {@code on_fail}. */
  public String version() {
    CRC32 digest = new CRC32();
    GxExpectation.Timed timed = timed();
    Object given = timed != null ? timed.kwargs().plain() : args.definition();
    String wording = timed != null ? "" : sentence();
    for (Ref.Code code : refs(Ref.Code.class)) {
      // The arguments and the wording show a macro's call, and not what it demands.
      if (!code.node().macros().isEmpty()) {
        digest.update(SqlText.withoutComments(code.node().text()).getBytes(UTF_8));
      }
    }
    List<@Nullable Object> parts =
        Arrays.asList(type.name(), given, wording, tolerance.mostly(), tolerance.maxFailures());
    digest.update(Json.compact(parts).getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) digest.getValue());
  }

  /** Tells whether one failing row blocks a delivery. */
  public boolean isStrict() {
    return !mayOnlyWarn() && tolerance.allowsNone(onFail);
  }

  /** Tells whether failing rows are loaded with a warning, or were while it had a waiver. */
  public boolean mayOnlyWarn() {
    return onFail == OnFail.WARN || waiver != null;
  }

  /** Tells whether it judges all rows together, with no {@code where} and no {@code by}. */
  public boolean isUnconditional() {
    return where == null && by.isEmpty();
  }

  /** Tells whether it is the built-in check of this name, and not a suite's variant of it. */
  public boolean is(String kind) {
    return type.isBuiltIn() && type.name().equals(kind);
  }

  /** Tells whether its SQL reads the new rows as {@code {batch}}. */
  public boolean readsBatch(Engine engine) {
    return refs(Ref.Code.class).stream()
        .anyMatch(code -> ParsedUserSql.inspect(engine, code).readsBatch());
  }

  /** Tells whether it judges all of the table, and not just the new rows. */
  public boolean judgesWholeTable(Engine engine) {
    return type.judges().readsTables() && onFail != OnFail.QUARANTINE && !readsBatch(engine);
  }

  /** Returns the tables that it reads by name, and refuses one that is not known. */
  public Set<String> tables(Engine engine, Set<String> known) {
    Set<String> tables = new TreeSet<>();
    refs(Ref.Other.class).forEach(ref -> tables.add(ref.tableAmong(known)));
    refs(Ref.Code.class)
        .forEach(code -> tables.addAll(ParsedUserSql.inspect(engine, code).tables(known)));
    return tables;
  }

  /** Tells whether it compares the whole table with others, and so needs a finished state. */
  public boolean spansTables(Engine engine, String table, Set<String> known) {

    return type.judges().readsTables()
        && !readsBatch(engine)
        && tables(engine, known).stream().anyMatch(other -> !other.equals(table));
  }

  /** Says what it expects, as a sentence without a full stop. */
  public String sentence() {
    return type.sentence(args)
        + (where == null ? "" : " where " + where)
        + (by.isEmpty() ? "" : " for each " + Names.list(by));
  }

  public List<String> columns() {
    return args.refs().filter(Ref.Column.class::isInstance).map(Ref::toString).toList();
  }

  /** Returns its references of one kind, those in {@code where} and {@code by} included. */
  public <T extends Ref> List<T> refs(Class<T> kind) {
    Stream<Ref> others = Sql.<Ref>concat(where == null ? List.of() : where.refs(), by).stream();
    return Stream.concat(args.refs(), others).filter(kind::isInstance).map(kind::cast).toList();
  }
}
