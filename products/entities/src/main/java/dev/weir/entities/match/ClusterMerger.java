package dev.weir.entities.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Merges clusters of records, the surest first. Each round lowers the threshold and compares whole
 * clusters, so that one record which resembles two entities cannot chain them.
 */
final class ClusterMerger {
  private static final double[] ODDS = {1 << 16, 1 << 10, 1 << 6, 1 << 3, 2, 1, 1, 1};

  /** Links two clusters, with their odds when they had so many records between them. */
  record Link(int a, int b, float odds, int records) {
    long pair() {
      return PackedPair.of(a, b);
    }
  }

  private static final Comparator<Link> BY_PAIR = (x, y) -> Long.compare(x.pair(), y.pair());
  static final Comparator<Link> SUREST_FIRST =
      (x, y) -> x.odds != y.odds ? Float.compare(y.odds, x.odds) : BY_PAIR.compare(x, y);

  private ClusterMerger() {}

  /** Returns the links that are left between clusters. */
  static List<Link> merge(RecordClusters clusters, List<Link> scored) {
    List<Link> links = scored;
    for (double least : ODDS) {
      List<Link> sure = new ArrayList<>(links.stream().filter(link -> link.odds > least).toList());
      sure.sort(SUREST_FIRST);
      for (Link link : sure) {
        int a = clusters.root(link.a);
        int b = clusters.root(link.b);
        if (a != b
            && clusters.obstacle(a, b) == null
            && (clusters.size(a) + clusters.size(b) == link.records
                || clusters.odds(a, b) > least)) {
          clusters.merge(a, b);
        }
      }
      links = refresh(clusters, links);
    }
    return links;
  }

  private static List<Link> refresh(RecordClusters clusters, List<Link> links) {
    List<Link> fresh = new ArrayList<>();
    LongStream.Builder stale = LongStream.builder();
    for (Link link : links) {
      int a = clusters.root(link.a);
      int b = clusters.root(link.b);
      if (a != b && clusters.size(a) + clusters.size(b) == link.records) {
        fresh.add(link);
      } else if (a != b) {
        stale.add(PackedPair.of(a, b));
      }
    }
    long[] pairs = stale.build().sorted().toArray();
    for (int i = 0; i < pairs.length; i++) {
      int a = PackedPair.first(pairs[i]);
      int b = PackedPair.second(pairs[i]);
      if ((i == 0 || pairs[i] != pairs[i - 1]) && clusters.obstacle(a, b) == null) {
        float odds = (float) clusters.odds(a, b);
        if (odds > RecordMatcher.HOPELESS) {
          fresh.add(new Link(a, b, odds, clusters.size(a) + clusters.size(b)));
        }
      }
    }
    return fresh;
  }
}
