package org.jadios.core.read;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Selection;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.BoxIndex;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.RunCopier;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.RecentChunks;
/**
 * Loads the classes that a get needs on another core, while a process opens its first dataset. Loading and verifying classes
 * is most of the time of a first open and get, and a program cannot be expected to have class data sharing set up.
 *
 * <p>Two threads may initialize these classes at once, so their static initializers must not refer to each other in a circle.
 */
final class ClassPreloader implements Runnable {
private static final Set<Format> PRELOADED = new HashSet<>();

private final Format format;

private ClassPreloader(Format format) { this.format = format; }

/** Starts to load, unless a dataset of this format has been opened before or there is only one core. */
static synchronized void start(Format format) {
if (PRELOADED.add(format) && Runtime.getRuntime().availableProcessors() > 1) {
Thread thread = new Thread(new ClassPreloader(format), "jadios-preload");
thread.setDaemon(true);
thread.start();
}
}

@Override
public void run() {
try {
load(List.of(RankMessage.Out.class, ByteBuilder.class, SelectedSteps.class, CatalogLookup.class, Failures.class, ChunkCache.class, RecentChunks.class, GetBatch.class, DataType.class, VariableSpec.class));
load(format.classesOfFirstGet());
load(List.of(Box.class, Selection.class, Selection.Internal.class, Memory.class, Memory.Internal.class, GetRequest.class, ChunkFetcher.class, RangeTable.class, RangeTable.Source.class, StoredRange.class, BlockTable.class, StoredVariable.class, StoredVariable.Chunks.class, BlockLayout.class));
load(List.of(ResolvedSelection.class, BoxIndex.class, MemoryPlacement.class, ReadPlanner.class, BoxWalk.class, FetchRound.class, RequestReader.class, RunCopier.class, ThreadPoolExecutor.class, LinkedBlockingQueue.class));
BufferPool.give(BufferPool.take());
} catch (ClassNotFoundException | LinkageError | OutOfMemoryError e) {
// The thread that needs what is missing will meet the same failure, and report it.
}
}

private static void load(List<Class<?>> classes) throws ClassNotFoundException {
for (Class<?> type : classes) { Class.forName(type.getName(), true, type.getClassLoader()); }
}
}
