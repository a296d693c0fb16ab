package dev.weir.entities.match;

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

/** Finds which records belong together. */
public final class RecordMatcher {
  /** No profile lifts a pair from below these odds to a match. */
  static final double HOPELESS = 1.0 / (1 << 12);

  private static final int TRAINING_COMPARISONS = 900_000;
  private static final double DOUBT = 9;
  private static final String ODDS = "odds";

  /** Two records whose chance of matching is neither small nor large. */
  public record Doubt(int a, int b, double probability, boolean sameEntity) {}

  private final MatchRecords corpus;
  private final MatchModel model;
  private final RecordClusters clusters;
  private final List<Doubt> doubts = new ArrayList<>();

  private RecordMatcher(MatchModel model, MatchConstraints constraints) {
    this.corpus = model.corpus;
    this.model = model;
    this.clusters = new RecordClusters(model, constraints);
  }

  public static RecordMatcher run(
      EngineSession bench, MatchRecords corpus, MatchConstraints constraints) {
    if (corpus.size < 2 || corpus.attributes.length == 0) {
      RecordMatcher matching =
          new RecordMatcher(ModelTrainer.fit(corpus, new long[0], 0), constraints);
      matching.obey(constraints);
      return matching;
    }
    bench.progress().step("Finding candidates");
    Materialized candidates = CandidatePairFinder.candidates(bench, corpus);
    bench.progress().step("Training");
    MatchModel model =
        ModelTrainer.fit(corpus, sample(bench, candidates, corpus), candidates.count());
    bench.progress().step("Scoring " + Plural.of(candidates.count(), "pair"));
    List<ClusterMerger.Link> links = score(bench, candidates.rows(), model);
    bench.progress().step("Merging");
    RecordMatcher matching = new RecordMatcher(model, constraints);
    matching.obey(constraints);
    matching.noteDoubts(links, ClusterMerger.merge(matching.clusters, links), constraints);
    return matching;
  }

  /**
   * Is true of one in so many pairs, by arithmetic that is the same on every engine. With sources
   * it takes all of a record's pairs or none, since they compete.
   */
  private record OneIn(long step, MatchRecords corpus) implements TextTest {
    @Override
    public Predicate<String> compile() {
      int[] sources = corpus.sources;
      return text -> {
        long pair = Long.parseLong(text);
        int a = PackedPair.first(pair);
        int b = PackedPair.second(pair);
        long drawn = sources == null ? pair : sources[a] < sources[b] ? a : b;
        return ((drawn * PackedPair.SCRAMBLE) >>> 24) % step == 0;
      };
    }
  }

  private static long[] sample(EngineSession bench, Materialized candidates, MatchRecords corpus) {
    long step =
        1 + candidates.count() * Math.max(3, corpus.attributes.length) / TRAINING_COMPARISONS;
    Expr isTaken =
        step == 1
            ? Sql.TRUE
            : Sql.call(
                Fn.TEST,
                Sql.column(CandidatePairFinder.PAIR).cast(Type.TEXT),
                Sql.literal(new OneIn(step, corpus)));
    LongStream.Builder pairs = LongStream.builder();
    bench
        .engine()
        .query(
            candidates.rows().where(isTaken),
            row -> pairs.add(row.count(CandidatePairFinder.PAIR)));
    return pairs.build().sorted().toArray();
  }

  /** A pair's odds as the bits of a float, which no engine rounds; null if it is hopeless. */
  private record Scorer(MatchModel model) implements TextFunction {
    @Override
    public @Nullable String apply(String text) {
      long pair = Long.parseLong(text);
      double odds = model.odds(model.ratios(PackedPair.first(pair), PackedPair.second(pair)));
      return odds > HOPELESS ? Integer.toString(Float.floatToIntBits((float) odds)) : null;
    }
  }

  private static List<ClusterMerger.Link> score(
      EngineSession bench, Relation candidates, MatchModel model) {
    Expr pair = Sql.column(CandidatePairFinder.PAIR);
    Expr odds = Sql.call(Fn.APPLY, pair.cast(Type.TEXT), Sql.literal(new Scorer(model)));
    // Kept first, or the filter would call the function a second time.
    Relation scored =
        bench
            .materialize(
                candidates.select(
                    pair.as(CandidatePairFinder.PAIR), odds.cast(Type.BIGINT).as(ODDS)))
            .rows();
    List<ClusterMerger.Link> links = new ArrayList<>();
    bench
        .engine()
        .query(
            scored.where(Sql.column(ODDS).isNotNull()),
            row -> {
              long both = row.count(CandidatePairFinder.PAIR);
              links.add(
                  new ClusterMerger.Link(
                      PackedPair.first(both),
                      PackedPair.second(both),
                      Float.intBitsToFloat((int) row.count(ODDS)),
                      2));
            });
    return links;
  }

  private void obey(MatchConstraints constraints) {
    for (long pair : constraints.together().stream().sorted().toList()) {
      if (entity(PackedPair.first(pair)) != entity(PackedPair.second(pair))) {
        clusters.merge(entity(PackedPair.first(pair)), entity(PackedPair.second(pair)));
      }
    }
    for (EncodedColumn column : constraints.binding()) {
      Map<Integer, List<Integer>> holders = new HashMap<>();
      for (int record = 0; record < corpus.size; record++) {
        if (column.codes()[record] != EncodedColumn.MISSING) {
          join(
              record,
              holders.computeIfAbsent(column.codes()[record], unused -> new ArrayList<>(1)));
        }
      }
    }
  }

  /** Joins the first of these that it may, or else becomes one of them. */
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

  /** Doubtful are entities that nearly merged, and records whose best link is a weak one. */
  private void noteDoubts(
      List<ClusterMerger.Link> scored,
      List<ClusterMerger.Link> left,
      MatchConstraints constraints) {
    Map<Long, Float> near = new HashMap<>();
    left.stream()
        .filter(link -> link.odds() > 1 / DOUBT && clusters.obstacle(link.a(), link.b()) == null)
        .forEach(link -> near.put(link.pair(), link.odds()));
    Map<Long, ClusterMerger.Link> closest = new HashMap<>();
    ClusterMerger.Link[] best = new ClusterMerger.Link[corpus.size];
    for (ClusterMerger.Link link : scored) {
      long entities = PackedPair.of(entity(link.a()), entity(link.b()));
      if (entity(link.a()) == entity(link.b())) {
        best[link.a()] = surer(best[link.a()], link);
        best[link.b()] = surer(best[link.b()], link);
      } else if (near.containsKey(entities)) {
        closest.merge(entities, link, RecordMatcher::surer);
      }
    }
    Set<Long> decided = new HashSet<>(constraints.together());
    closest.forEach(
        (entities, link) ->
            doubts.add(
                new Doubt(
                    link.a(), link.b(), probability(requireNonNull(near.get(entities))), false)));
    Arrays.stream(best)
        .filter(link -> link != null && link.odds() < DOUBT && !decided.contains(link.pair()))
        .filter(
            link ->
                constraints.binding().stream()
                    .noneMatch(
                        column ->
                            !column.get(link.a()).isEmpty()
                                && column.get(link.a()).equals(column.get(link.b()))))
        .distinct()
        .forEach(link -> doubts.add(new Doubt(link.a(), link.b(), probability(link.odds()), true)));
    doubts.sort(
        Comparator.<Doubt>comparingDouble(doubt -> Math.abs(doubt.probability() - 0.5))
            .thenComparingInt(Doubt::a)
            .thenComparingInt(Doubt::b));
  }

  private static ClusterMerger.Link surer(ClusterMerger.@Nullable Link a, ClusterMerger.Link b) {
    return a != null && ClusterMerger.SUREST_FIRST.compare(a, b) < 0 ? a : b;
  }

  private static double probability(double odds) {
    return odds / (1 + odds);
  }

  /** The number of one record of the same entity, the same for all of them. */
  public int entity(int record) {
    return clusters.root(record);
  }

  /** The records of each entity, in rising order within and between them. */
  public int[][] members() {
    int[][] byRoot = new int[corpus.size][];
    int[] filled = new int[corpus.size];
    List<int[]> all = new ArrayList<>();
    for (int record = 0; record < corpus.size; record++) {
      int root = entity(record);
      if (byRoot[root] == null) {
        byRoot[root] = new int[clusters.size(root)];
        all.add(byRoot[root]);
      }
      byRoot[root][filled[root]++] = record;
    }
    return all.toArray(int[][]::new);
  }

  /** The most doubtful first. */
  public List<Doubt> doubts() {
    return doubts;
  }

  /** The evidence, with each value as {@code shown} gives it. */
  public MatchExplanation explain(int a, int b, BiFunction<MatchField, String, String> shown) {
    double[] ratios = model.ratios(a, b);
    List<MatchExplanation.Line> lines = new ArrayList<>();
    for (int field = 0; field < model.fields; field++) {
      MatchField attribute = corpus.attributes[field];
      int x = corpus.code(field, a);
      int y = corpus.code(field, b);
      String comparison =
          x == EncodedColumn.MISSING || y == EncodedColumn.MISSING
              ? "missing"
              : AgreementLevel.of((int) corpus.grade(field, x, y)).wording;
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
        IntStream.range(0, model.ties.length)
            .boxed()
            .filter(tie -> tie != model.moved && model.forTie(tie, ratios) > 1)
            .max(Comparator.comparingDouble(tie -> model.forTie(tie, ratios)))
            .map(tie -> model.ties[tie].wording)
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
