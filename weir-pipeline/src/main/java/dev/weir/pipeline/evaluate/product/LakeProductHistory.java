package dev.weir.pipeline.evaluate.product;

import static java.util.Objects.requireNonNull;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.evaluate.draft.TableTimeline;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Gives a product's build its own published rows and its inputs' earlier row versions. */
public record LakeProductHistory(
    LakeView view,
    String product,
    Tables tables,
    Function<String, TableTimeline> timelines,
    Map<EntitySideTable, UnaryOperator<Dataset>> attached)
    implements ProductHistory {
  @Override
  public Optional<Dataset> published() {
    return view.states().containsKey(product) ? view.published().find(product) : Optional.empty();
  }

  @Override
  public boolean isRedefined() {
    return view.fingerprints().isRedefined(view.contract(product));
  }

  @Override
  public Map<String, Product> products() {
    return view.project().origins(Origin::asProduct);
  }

  @Override
  public Log log(String input) {
    Contract contract = view.contract(input);
    Dataset table = tables.find(input).orElseThrow();
    Schema schema = table.schema().with(new Field(LOADED_AT, Type.TIMESTAMPTZ));
    Relation rows;
    if (contract.isProduct()) {
      Expr now = Sql.literal(view.session().now().atOffset(ZoneOffset.UTC));
      rows = table.rows().columns(table.schema().names(), now.as(LOADED_AT));
    } else {
      TableTimeline timeline = timelines.apply(input);
      Relation timed =
          new Relation.LeftJoin(timeline.versions(), loadTimes(timeline), List.of(Rank.COLUMN));
      if (contract.origin().asSource().isPresent()
          && !LoadStrategy.of(contract).displacesRows()
          && contract.load().watermark() == null) {
        Expr place =
            LakeSnapshotReader.order(view.lake(), contract)
                .precedence(TableTimeline.byRank(timeline.deliveries()))
                .place(Rank.VALUE);
        rows = timed.columns(schema.names(), place.as(PLACE));
        schema = schema.with(new Field(PLACE, Type.BIGINT));
      } else {
        rows = timed.columns(schema.names());
      }
    }
    return new Log(new Dataset(rows, schema, table.hidden()), contract.load());
  }

  @Override
  public void attach(EntitySideTable name, UnaryOperator<Dataset> rows) {
    attached.put(name, rows);
  }

  private Relation loadTimes(TableTimeline timeline) {
    try (StagingWriter times = new StagingWriter(view.session().scratch(), List.of(LOADED_AT))) {
      TreeMap<Long, String> byLastRank = new TreeMap<>();
      for (LoadRecord load : timeline.deliveries()) {
        byLastRank.put(load.rank(), load.loadedAt().toString());
      }
      Relation ranks =
          timeline.versions().columns(List.of(Rank.COLUMN)).groupBy(List.of(Rank.VALUE));
      view.engine()
          .query(
              ranks,
              row -> {
                long rank = row.count(Rank.COLUMN);
                times.add(rank, List.of(requireNonNull(byLastRank.ceilingEntry(rank)).getValue()));
              });
      Expr time = Sql.column(LOADED_AT).cast(Type.TIMESTAMPTZ);
      return times.relation().select(Position.VALUE.as(Rank.COLUMN), time.as(LOADED_AT));
    }
  }
}
