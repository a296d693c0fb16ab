package dev.weir.entities;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.entities.match.MatchConstraints;
import dev.weir.entities.match.MatchExplanation;
import dev.weir.entities.match.MatchRecords;
import dev.weir.entities.match.RecordMatcher;
import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.MatchField;
import dev.weir.entities.values.MatchFieldBuilder;
import dev.weir.entities.values.NormalisedColumns;
import dev.weir.entities.values.ValueKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves records into entities, and reports their ids, golden records and doubtful pairs. */
public final class EntityResolution {
  static final List<String> COLUMNS = List.of("id", "entity_id");
  static final String ENTITY_ID = "entity_id";
  static final String SOURCE = "source";
  private static final String HIDDEN = "(hidden)";

  /**
   * Summarises what a resolution found.
   *
   * @param largest the most records in one entity
   * @param columns what each column was taken for
   */
  public record Summary(
      int records,
      int entities,
      int largest,
      int doubtfulPairs,
      long merges,
      long splits,
      Map<String, String> columns) {}

  final RecordPool pool;
  final EntityIds ids;
  private final NormalisedColumns values;
  private final EntityRules rules;
  private final RecordMatcher matching;

  /** This lists the records of each entity, all in rising order. */
  final int[][] members;

  /**
   * Resolves records.
   *
   * @param decisions with the columns of {@link UserDecisions}
   * @param previous an earlier result: its {@link #COLUMNS}, and its source if it has one
   */
  public EntityResolution(
      EngineSession session,
      List<EntityInput> inputs,
      EntityRules rules,
      @Nullable Dataset decisions,
      @Nullable Dataset previous,
      Consumer<String> notes) {
    this.rules = rules;
    this.pool = new RecordPool(session.engine(), inputs, rules.source());
    session.progress().step("Normalising " + Plural.of(pool.size(), "record"));
    Map<String, ValueKind> chosen = new HashMap<>();
    rules.kinds().forEach((name, kind) -> chosen.put(pool.column(name).name(), kind));
    this.values = new NormalisedColumns(pool.columns, chosen, pool.sources);
    requireSoundGoldenRules(inputs);
    UserDecisions decided =
        decisions == null
            ? UserDecisions.NONE
            : UserDecisions.read(session.engine(), decisions, pool, notes);
    Set<String> used = new HashSet<>();
    EncodedColumn earlier = earlier(session.engine(), previous, used, notes);
    List<MatchField> attributes = MatchFieldBuilder.of(values);
    if (attributes.isEmpty() && pool.size() > 1) {
      notes.accept("No column has values to compare, so only rules and decisions join records.");
    }
    boolean hasSources = rules.source() != null || rules.deduplicated();
    MatchRecords records =
        new MatchRecords(pool.size(), attributes, hasSources ? pool.sources : null);
    List<EncodedColumn> binding = Lists.map(rules.mustMatch(), this::together);
    MatchConstraints constraints =
        new MatchConstraints(
            decided.together(), decided.apart(), normalised(rules.neverMatch()), binding);
    this.matching = RecordMatcher.run(session, records, constraints);
    decided.requireObeyed(matching, pool);
    this.members = matching.members();
    int[] entities = new int[pool.size()];
    for (int[] entity : members) {
      Arrays.stream(entity).forEach(record -> entities[record] = entity[0]);
    }
    this.ids = new EntityIds(pool, entities, earlier, used);
  }

  /** Finds mistakes before the long work, whether or not golden records are asked for. */
  private void requireSoundGoldenRules(List<EntityInput> inputs) {
    for (Map.Entry<Node, GoldenRule> rule : rules.golden().entrySet()) {
      if (!rule.getKey().text().equals(EntityRules.OTHERS)) {
        var unused = pool.column(rule.getKey());
      }
      for (Node operand : rule.getValue().operands()) {
        if (rule.getValue().choice() == GoldenRule.Choice.LATEST) {
          var unused = pool.column(operand);
        } else if (rules.source() == null) {
          // A column's sources come and go with the data, but the inputs are known.
          operand.oneOf(SOURCE, Lists.map(inputs, EntityInput::name));
        }
      }
    }
  }

  private List<EncodedColumn> normalised(List<Node> names) {
    return Lists.map(names, name -> values.normalised(pool.column(name)));
  }

  /** Joins the values of several columns into one, which is missing if any of them is. */
  private EncodedColumn together(List<Node> names) {
    List<EncodedColumn> parts = normalised(names);
    return EncodedColumn.of(
        "",
        pool.size(),
        record ->
            parts.stream().anyMatch(part -> part.get(record).isEmpty())
                ? ""
                : Lists.map(parts, part -> part.codes()[record]).toString());
  }

  private EncodedColumn earlier(
      Engine engine, @Nullable Dataset previous, Set<String> used, Consumer<String> notes) {
    String[] earlier = new String[pool.size()];
    if (previous != null) {
      if (!previous.schema().names().containsAll(COLUMNS)) {
        throw WeirException.invalid(
            "An earlier result must have the columns " + Names.list(COLUMNS) + ".");
      }
      boolean hasSource = previous.schema().has(SOURCE);
      AtomicInteger ambiguous = new AtomicInteger();
      engine.query(
          previous
              .rows()
              .select(
                  Sql.column("id").cast(Type.TEXT).as("id"),
                  Sql.column(ENTITY_ID).cast(Type.TEXT).as(ENTITY_ID),
                  (hasSource ? Sql.column(SOURCE) : Sql.NULL).cast(Type.TEXT).as(SOURCE)),
          row -> {
            if (row.get("id") instanceof String id && row.get(ENTITY_ID) instanceof String entity) {
              used.add(entity);
              int record = pool.find((String) row.get(SOURCE), id);
              if (record >= 0) {
                earlier[record] = entity;
              } else if (record == RecordPool.AMBIGUOUS) {
                ambiguous.incrementAndGet();
              }
            }
          });
      if (ambiguous.get() > 0) {
        String start = "The earlier result names no sources, so it was not used for ";
        notes.accept(start + Plural.of(ambiguous.get(), "id") + " that several now have.");
      }
    }
    return EncodedColumn.of(ENTITY_ID, earlier.length, record -> earlier[record]);
  }

  public Summary summary() {
    Map<String, String> kinds = new LinkedHashMap<>();
    pool.columns.forEach(column -> kinds.put(column.name(), Names.of(values.kind(column))));
    long merges = ids.changes().stream().filter(change -> change.kind().equals("merge")).count();
    return new Summary(
        pool.size(),
        members.length,
        Arrays.stream(members).mapToInt(records -> records.length).max().orElse(0),
        matching.doubts().size(),
        merges,
        ids.changes().size() - merges,
        kinds);
  }

  /** Lists each record with its entity, and with its source if two sources have the same id. */
  public ResultRows records() {
    List<String> columns = pool.idsRepeat ? Sql.concat(COLUMNS, List.of(SOURCE)) : COLUMNS;
    return new ResultRows(
        columns,
        IntStream.range(0, pool.size())
            .mapToObj(
                record ->
                    ResultRows.row(pool.ids[record], ids.of(record), pool.sources.get(record))
                        .subList(0, columns.size())));
  }

  List<GoldenValuePicker> pickers() {
    return GoldenValuePicker.of(pool, values, rules);
  }

  /** Names the golden columns, and then their columns of sources, avoiding the names taken. */
  List<String> goldenColumns(List<String> taken) {
    Set<String> names = new HashSet<>(taken);
    Predicate<String> claim = name -> names.add(name.toLowerCase(Locale.ROOT));
    List<String> own = Lists.map(pool.columns, column -> Names.firstFree(column.name(), claim));
    return Sql.concat(own, Lists.map(own, name -> Names.firstFree(name + "_from", claim)));
  }

  /** Lists each entity with its values, and then with the record that each value came from. */
  ResultRows golden() {
    List<GoldenValuePicker> pickers = pickers();
    List<String> names = Sql.concat(List.of(ENTITY_ID), goldenColumns(List.of(ENTITY_ID)));
    return new ResultRows(names, Arrays.stream(members).map(records -> golden(records, pickers)));
  }

  private List<@Nullable Object> golden(int[] records, List<GoldenValuePicker> pickers) {
    List<@Nullable Object> row = ResultRows.row(new Object[1 + 2 * pickers.size()]);
    row.set(0, ids.of(records[0]));
    for (int i = 0; i < pickers.size(); i++) {
      int record = pickers.get(i).pick(records);
      if (record != GoldenValuePicker.NONE) {
        row.set(1 + i, pool.columns.get(i).get(record));
        row.set(1 + pickers.size() + i, pool.reference(record));
      }
    }
    return row;
  }

  /** Lists the merges and splits since the previous result. */
  ResultRows changes(Instant now) {
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    return new ResultRows(
        List.of("changed_at", "change", "from_entity_id", "to_entity_id", "records"),
        ids.changes().stream()
            .map(one -> ResultRows.row(time, one.kind(), one.from(), one.to(), one.records())));
  }

  /** Lists the doubtful pairs in the form of {@link UserDecisions}, with empty decisions. */
  ResultRows doubts() {
    return doubts(pool::reference);
  }

  ResultRows doubts(IntFunction<String> name) {
    return new ResultRows(
        Sql.concat(UserDecisions.COLUMNS, List.of("probability", "same_entity")),
        matching.doubts().stream()
            .map(
                doubt ->
                    ResultRows.row(
                        name.apply(doubt.a()),
                        name.apply(doubt.b()),
                        null,
                        Math.round(doubt.probability() * 1000) / 1000.0,
                        doubt.sameEntity())));
  }

  /** Explains two records, each named by ID or SOURCE:ID. Sensitive values are hidden. */
  public MatchExplanation explain(String a, String b) {
    Set<String> hidden = new HashSet<>();
    for (EncodedColumn column : pool.columns) {
      if (pool.data.sensitive().contains(column.name())) {
        ValueKind kind = values.kind(column);
        hidden.add(Names.of(kind));
        if (kind.isPersonName()) {
          Stream.of(ValueKind.values())
              .filter(part -> part.isPersonName() || part == ValueKind.SEX)
              .forEach(part -> hidden.add(Names.of(part)));
        }
      }
    }
    return matching.explain(
        record(a),
        record(b),
        (attribute, value) ->
            hidden.contains(Names.of(attribute.kind())) && !value.isEmpty() ? HIDDEN : value);
  }

  private int record(String reference) {
    int record = pool.find(reference);
    if (record < 0) {
      throw WeirException.invalid(
          record == RecordPool.UNKNOWN
              ? "No record has the id '" + reference + "'."
              : "Several sources have the id '" + reference + "'. Write it as SOURCE:ID.");
    }
    return record;
  }
}
