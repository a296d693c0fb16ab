package dev.weir.core.engine;

import java.io.Serializable;
import java.util.function.LongConsumer;

/**
 * Java code that reads files and writes working files, and does not use the engine. It may be sent
 * to a worker, so it and its result may hold only records, paths, the {@link EngineSession} and
 * what is serializable.
 */
public interface WorkerTask<T> extends Serializable {
  T run(Positions positions);

  /** The positions of some records, in rising order. */
  interface Positions {
    void forEach(LongConsumer action);
  }
}
