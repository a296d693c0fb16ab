package dev.weir.entities.match;

import static java.util.Objects.requireNonNull;

import dev.weir.entities.values.EncodedColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records in groups that only grow, each with a profile of its members' values. */
final class RecordClusters {
  /** The commonest values of an attribute stand for the rest. */
  private static final int PROFILE_VALUES = 8;

  private final MatchRecords corpus;
  private final MatchModel model;
  private final int[] parents;
  private final int[] sizes;

  /** By root of several records and by attribute: value, count, value, count and so on. */
  private final int[][][] profiles;

  /** By exclusive column and root, the one value that it has. */
  private final int[][] exclusive;

  private final Map<Integer, Set<Integer>> sources = new HashMap<>();
  private final Map<Integer, List<Integer>> enemies = new HashMap<>();

  RecordClusters(MatchModel model, MatchConstraints constraints) {
    this.model = model;
    this.corpus = model.corpus;
    this.parents = IntStream.range(0, corpus.size).toArray();
    this.sizes = new int[corpus.size];
    Arrays.fill(sizes, 1);
    this.profiles = new int[corpus.size][][];
    this.exclusive =
        constraints.exclusive().stream()
            .map(column -> column.codes().clone())
            .toArray(int[][]::new);
    for (long pair : constraints.apart()) {
      enemies
          .computeIfAbsent(PackedPair.first(pair), unused -> new ArrayList<>())
          .add(PackedPair.second(pair));
      enemies
          .computeIfAbsent(PackedPair.second(pair), unused -> new ArrayList<>())
          .add(PackedPair.first(pair));
    }
  }

  int root(int record) {
    int at = record;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  int size(int root) {
    return sizes[root];
  }

  /** What forbids two roots to merge, as the end of a sentence; null if nothing does. */
  @Nullable String obstacle(int a, int b) {
    if (!enemies.isEmpty()
        && enemies.getOrDefault(a, List.of()).stream().anyMatch(enemy -> root(enemy) == b)) {
      return "a decision keeps them apart";
    }
    for (int[] values : exclusive) {
      if (values[a] != values[b]
          && values[a] != EncodedColumn.MISSING
          && values[b] != EncodedColumn.MISSING) {
        return "a never_match rule keeps them apart";
      }
    }
    return corpus.sources != null && !Collections.disjoint(sources(a), sources(b))
        ? "an entity has one record from each source at most"
        : null;
  }

  private Set<Integer> sources(int root) {
    int own = requireNonNull(corpus.sources)[root];
    return sources.getOrDefault(root, own == EncodedColumn.MISSING ? Set.of() : Set.of(own));
  }

  void merge(int a, int b) {
    int kept = sizes[a] >= sizes[b] ? a : b;
    int gone = kept == a ? b : a;
    int[][] profile = new int[model.fields][];
    for (int field = 0; field < model.fields; field++) {
      profile[field] = sum(values(kept, field), values(gone, field));
    }
    profiles[kept] = profile;
    profiles[gone] = null;
    parents[gone] = kept;
    sizes[kept] += sizes[gone];
    for (int[] values : exclusive) {
      values[kept] = values[kept] == EncodedColumn.MISSING ? values[gone] : values[kept];
    }
    if (corpus.sources != null) {
      Set<Integer> both = new HashSet<>(sources(kept));
      both.addAll(sources(gone));
      sources.put(kept, Set.copyOf(both));
      sources.remove(gone);
    }
    List<Integer> inherited = enemies.remove(gone);
    if (inherited != null) {
      enemies.computeIfAbsent(kept, unused -> new ArrayList<>()).addAll(inherited);
    }
  }

  private int[] values(int root, int field) {
    if (profiles[root] != null) {
      return profiles[root][field];
    }
    int code = corpus.code(field, root);
    return code == EncodedColumn.MISSING ? new int[0] : new int[] {code, 1};
  }

  private static int[] sum(int[] a, int[] b) {
    int[] all = Arrays.copyOf(a, a.length + b.length);
    int length = a.length;
    for (int j = 0; j < b.length; j += 2) {
      int at = 0;
      while (at < length && all[at] != b[j]) {
        at += 2;
      }
      length = Math.max(length, at + 2);
      int count = all[at + 1] + b[j + 1];
      for (; at > 0 && all[at - 1] < count; at -= 2) {
        all[at] = all[at - 2];
        all[at + 1] = all[at - 1];
      }
      all[at] = b[j];
      all[at + 1] = count;
    }
    return Arrays.copyOf(all, Math.min(length, 2 * PROFILE_VALUES));
  }

  /** Of a match between two roots, from each attribute's mean ratio over their members. */
  double odds(int a, int b) {
    double[] ratios = model.noRatios();
    for (int field = 0; field < model.fields; field++) {
      int[] xs = values(a, field);
      int[] ys = values(b, field);
      double pairs = (double) total(xs) * total(ys);
      ratios[field] = pairs == 0 ? 1 : 0;
      for (int i = 0; i < xs.length; i += 2) {
        for (int j = 0; j < ys.length; j += 2) {
          double weight = xs[i + 1] / pairs * ys[j + 1];
          model.add(
              field,
              corpus.grade(field, xs[i], ys[j]),
              corpus.share(field, xs[i], ys[j]),
              weight,
              ratios);
        }
      }
      // A slip explains one record's number or birthday, but hardly that of two on each side.
      if (ratios[field] < 1
          && corpus.attributes[field].kind().isProof()
          && xs[1] > 1
          && ys[1] > 1) {
        ratios[field] *= ratios[field];
      }
    }
    return model.odds(ratios);
  }

  private static int total(int[] values) {
    int total = 0;
    for (int i = 1; i < values.length; i += 2) {
      total += values[i];
    }
    return total;
  }
}
