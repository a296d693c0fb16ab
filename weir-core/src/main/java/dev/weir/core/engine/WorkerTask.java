package dev.weir.core.engine;

import java.io.Serializable;
import java.util.function.LongConsumer;

/**
 * Reads files and writes working files in Java, without the engine. A task may be sent to a worker,
 * so it and its result may hold only records, paths, the {@link EngineSession} and serializable
 * values.
 */
public interface WorkerTask<T> extends Serializable {
  T run(Positions positions);

  /** Gives the positions of some records, in rising order. */
  interface Positions {
    void forEach(LongConsumer action);
  }
}
