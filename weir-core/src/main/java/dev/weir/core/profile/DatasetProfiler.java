package dev.weir.core.profile;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Select;
import java.util.ServiceLoader;

/** Computes a dataset's {@link Profile}. The implementation is found by {@link ServiceLoader}. */
public interface DatasetProfiler {
  /** {@link #quick} reads at most this many rows. */
  int QUICK_ROWS = 20_000;

  /** Reads every row. */
  Profile profile(Engine engine, Dataset data);

  /** Reads only the first rows, so that its cost does not grow with the data. */
  default Profile quick(EngineSession session, Dataset data, long totalRows) {
    if (totalRows <= QUICK_ROWS) {
      return profile(session.engine(), data);
    }
    Dataset first =
        data.with(session.materialize(Select.from(data.visible()).first(QUICK_ROWS)).rows());
    Profile found = profile(session.engine(), first);
    return new Profile(totalRows, found.examined(), found.columns());
  }

  static DatasetProfiler find() {
    return ServiceLoader.load(DatasetProfiler.class, DatasetProfiler.class.getClassLoader())
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("weir-analysis is not on the class path"));
  }
}
