package dev.weir.entities.match;

import static dev.weir.entities.match.CandidatePairFinder.PAIR;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TextTest;
import dev.weir.core.sql.Type;
import dev.weir.entities.match.ClusterMerger.Link;
import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.MatchField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds which records belong together: it blocks, trains a model, scores pairs and merges them. */
public final class RecordMatcher {
  /** No profile lifts a pair from below these odds to a match. */
  static final double HOPELESS = 1.0 / (1 << 12);

  private static final int TRAINING_COMPARISONS = 900_000;
  private static final double DOUBT = 9;
  private static final String ODDS = "odds";

  /** A doubt is a pair of records whose chance of matching is neither small nor large. */
  public record Doubt(int a, int b, double probability, boolean sameEntity) {}

  private final MatchRecords input;
  private final MatchModel model;
  private final RecordClusters clusters;
  private final List<Doubt> doubts = new ArrayList<>();

  private RecordMatcher(MatchModel model, MatchConstraints constraints) {
    this.input = model.input;
    this.model = model;
    this.clusters = new RecordClusters(model, constraints);
  }

  public static RecordMatcher run(
      EngineSession session, MatchRecords input, MatchConstraints constraints) {
    if (input.size < 2 || input.attributes.length == 0) {
      RecordMatcher matching =
          new RecordMatcher(ModelTrainer.fit(input, new long[0], 0), constraints);
      matching.obey(constraints);
      return matching;
    }
    session.progress().step("Finding candidates");
    Materialized candidates = CandidatePairFinder.candidates(session, input);
    session.progress().step("Training");
    MatchModel model =
        ModelTrainer.fit(input, sample(session, candidates, input), candidates.count());
    session.progress().step("Scoring " + Plural.of(candidates.count(), "pair"));
    List<Link> links = score(session, candidates.rows(), model);
    session.progress().step("Merging");
    RecordMatcher matching = new RecordMatcher(model, constraints);
    matching.obey(constraints);
    matching.noteDoubts(links, ClusterMerger.merge(matching.clusters, links), constraints);
    return matching;
  }

  /**
   * Samples one in so many pairs, by arithmetic that is the same on every engine. With sources it
   * takes all of a record's pairs or none, since they compete.
   */
  private record OneIn(long step, MatchRecords input) implements TextTest {
    @Override
    public Predicate<String> compile() {
      int[] sources = input.sources;
      return text -> {
        long pair = Long.parseLong(text);
        int a = PackedPair.first(pair);
        int b = PackedPair.second(pair);
        long drawn = sources == null ? pair : sources[a] < sources[b] ? a : b;
        return ((drawn * PackedPair.SCRAMBLE) >>> 24) % step == 0;
      };
    }
  }

  private static long[] sample(EngineSession session, Materialized candidates, MatchRecords input) {
    long step =
        1 + candidates.count() * Math.max(3, input.attributes.length) / TRAINING_COMPARISONS;
    Expr pair = Sql.column(PAIR).cast(Type.TEXT);
    Expr isTaken =
        step == 1 ? Sql.TRUE : Sql.call(Fn.TEST, pair, Sql.literal(new OneIn(step, input)));
    LongStream.Builder pairs = LongStream.builder();
    session.engine().query(candidates.rows().where(isTaken), row -> pairs.add(row.count(PAIR)));
    return pairs.build().sorted().toArray();
  }

  /** Gives a pair's odds as the bits of a float, which no engine rounds, or null if hopeless. */
  private record Scorer(MatchModel model) implements TextFunction {
    @Override
    public @Nullable String apply(String text) {
      long pair = Long.parseLong(text);
      double odds = model.odds(model.ratios(PackedPair.first(pair), PackedPair.second(pair)));
      return odds > HOPELESS ? Integer.toString(Float.floatToIntBits((float) odds)) : null;
    }
  }

  private static List<Link> score(EngineSession session, Relation candidates, MatchModel model) {
    Expr pair = Sql.column(PAIR);
    Expr odds = Sql.call(Fn.APPLY, pair.cast(Type.TEXT), Sql.literal(new Scorer(model)));
    // The scores are stored first, or the filter would call the function a second time.
    Relation asked = candidates.select(pair.as(PAIR), odds.cast(Type.BIGINT).as(ODDS));
    Relation hopeful = session.materialize(asked).rows().where(Sql.column(ODDS).isNotNull());
    List<Link> links = new ArrayList<>();
    session.engine().query(hopeful, row -> links.add(link(row.count(PAIR), row.count(ODDS))));

    return links;
  }

  private static Link link(long pair, long oddsBits) {
    float odds = Float.intBitsToFloat((int) oddsBits);
    return new Link(PackedPair.first(pair), PackedPair.second(pair), odds, 2);
  }

  private void obey(MatchConstraints constraints) {
    for (long pair : constraints.together().stream().sorted().toList()) {
      if (entity(PackedPair.first(pair)) != entity(PackedPair.second(pair))) {
        clusters.merge(entity(PackedPair.first(pair)), entity(PackedPair.second(pair)));
      }
    }
    for (EncodedColumn column : constraints.binding()) {
      Map<Integer, List<Integer>> holders = new HashMap<>();
      for (int record = 0; record < input.size; record++) {
        int code = column.codes()[record];
        if (code != EncodedColumn.MISSING) {
          join(record, holders.computeIfAbsent(code, unused -> new ArrayList<>(1)));
        }
      }
    }
  }

  /** Joins a record to the first holder that it may match, or else makes it a holder. */
  private void join(int record, List<Integer> holders) {
    for (int holder : holders) {
      if (entity(holder) == entity(record)) {
        return;
      }
      if (clusters.obstacle(entity(holder), entity(record)) == null) {
        clusters.merge(entity(holder), entity(record));
        return;
      }
    }
    holders.add(record);
  }

  /** Notes the entities that nearly merged, and the records whose best link is a weak one. */
  private void noteDoubts(List<Link> scored, List<Link> left, MatchConstraints constraints) {
    Map<Long, Float> near = new HashMap<>();
    left.stream()
        .filter(link -> link.odds() > 1 / DOUBT && clusters.obstacle(link.a(), link.b()) == null)
        .forEach(link -> near.put(link.pair(), link.odds()));
    Map<Long, Link> closest = new HashMap<>();
    Link[] best = new Link[input.size];
    for (Link link : scored) {
      long entities = PackedPair.of(entity(link.a()), entity(link.b()));
      if (entity(link.a()) == entity(link.b())) {
        best[link.a()] = surer(best[link.a()], link);
        best[link.b()] = surer(best[link.b()], link);
      } else if (near.containsKey(entities)) {
        closest.merge(entities, link, RecordMatcher::surer);
      }
    }
    Set<Long> decided = new HashSet<>(constraints.together());
    for (Map.Entry<Long, Link> one : closest.entrySet()) {
      double chance = probability(requireNonNull(near.get(one.getKey())));
      doubts.add(new Doubt(one.getValue().a(), one.getValue().b(), chance, false));
    }
    Arrays.stream(best)
        .filter(link -> link != null && link.odds() < DOUBT && !decided.contains(link.pair()))
        .filter(link -> constraints.binding().stream().noneMatch(column -> agree(column, link)))
        .distinct()
        .forEach(link -> doubts.add(new Doubt(link.a(), link.b(), probability(link.odds()), true)));
    doubts.sort(
        Comparator.<Doubt>comparingDouble(doubt -> Math.abs(doubt.probability() - 0.5))
            .thenComparingInt(Doubt::a)
            .thenComparingInt(Doubt::b));
  }

  private static boolean agree(EncodedColumn column, Link link) {
    return !column.get(link.a()).isEmpty() && column.get(link.a()).equals(column.get(link.b()));
  }

  private static Link surer(@Nullable Link a, Link b) {
    return a != null && ClusterMerger.SUREST_FIRST.compare(a, b) < 0 ? a : b;
  }

  private static double probability(double odds) {
    return odds / (1 + odds);
  }

  /** Returns the one record that stands for all records of this record's entity. */
  public int entity(int record) {
    return clusters.root(record);
  }

  /** Returns the records of each entity, in rising order within and between entities. */
  public int[][] members() {
    int[][] byRoot = new int[input.size][];
    int[] filled = new int[input.size];
    List<int[]> all = new ArrayList<>();
    for (int record = 0; record < input.size; record++) {
      int root = entity(record);
      if (byRoot[root] == null) {
        byRoot[root] = new int[clusters.size(root)];
        all.add(byRoot[root]);
      }
      byRoot[root][filled[root]++] = record;
    }
    return all.toArray(int[][]::new);
  }

  /** Returns the doubts, the most doubtful first. */
  public List<Doubt> doubts() {
    return doubts;
  }

  /** Explains a pair, with each value as {@code shown} gives it. */
  public MatchExplanation explain(int a, int b, BiFunction<MatchField, String, String> shown) {
    double[] ratios = model.ratios(a, b);
    List<MatchExplanation.Line> lines = new ArrayList<>();
    for (int field = 0; field < model.fields; field++) {
      MatchField attribute = input.attributes[field];
      int x = input.code(field, a);
      int y = input.code(field, b);
      String comparison =
          x == EncodedColumn.MISSING || y == EncodedColumn.MISSING
              ? "missing"
              : AgreementLevel.of((int) input.grade(field, x, y)).wording;
      lines.add(
          new MatchExplanation.Line(
              attribute.name(),
              Names.of(attribute.kind()),
              shown.apply(attribute, attribute.column().get(a)),
              shown.apply(attribute, attribute.column().get(b)),
              comparison,
              MatchModel.bits(ratios[field])));
    }
    String rival =
        IntStream.range(0, model.relations.length)
            .boxed()
            .filter(relation -> relation != model.moved && model.forRelation(relation, ratios) > 1)
            .max(Comparator.comparingDouble(relation -> model.forRelation(relation, ratios)))
            .map(relation -> model.relations[relation].wording)
            .orElse(null);
    double odds = model.odds(ratios);
    boolean isSame = entity(a) == entity(b);
    return new MatchExplanation(
        lines,
        MatchModel.bits(model.matchOdds),
        MatchModel.bits(odds / model.forMatch(ratios)),
        rival,
        probability(odds),
        isSame,
        isSame ? null : clusters.obstacle(entity(a), entity(b)));
  }
}
