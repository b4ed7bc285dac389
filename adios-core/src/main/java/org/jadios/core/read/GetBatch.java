package org.jadios.core.read;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.ReadBatch;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.aggregation.RankGroups;
import org.jadios.storage.Storage;
import org.jadios.storage.Workers;

/**
 * The implementation of {@link ReadBatch}: several gets whose data is fetched together. A single get is a batch of one.
 */
final class GetBatch implements ReadBatch {
    private final OpenDataset dataset;
    private final List<GetRequest<?>> gets = new ArrayList<>();
    private boolean started;

    GetBatch(OpenDataset dataset) {
        this.dataset = dataset;
    }

    @Override
    public <A> Supplier<A> add(Variable<A> variable, Selection selection) {
        GetRequest<A> get = new GetRequest<>(dataset.lookup(), variable, selection, null);
        add(get);
        return get;
    }

    @Override
    public <A> void add(Variable<A> variable, Selection selection, A into) {
        add(variable, selection, Memory.of(into));
    }

    @Override
    public <A> void add(Variable<A> variable, Selection selection, Memory<A> into) {
        add(new GetRequest<>(dataset.lookup(), variable, selection, into));
    }

    private void add(GetRequest<?> get) {
        checkFresh();
        gets.add(get);
    }

    private void checkFresh() {
        if (started) {
            throw new UsageException("This batch has run: ask the reader for another");
        }
    }

    @Override
    public void run() {
        checkFresh();
        started = true;
        run(dataset.chunks(), dataset.workers(), dataset.costs());
        dataset.checkNotOverwritten(isUnchecked());
        markDone();
    }

    private void markDone() {
        for (GetRequest<?> get : gets) {
            get.markDone();
        }
    }

    private void run(ChunkSource chunks, Workers workers, Storage.Costs costs) {
        ChunkFetcher fetcher = new ChunkFetcher(chunks, workers, costs);
        try {
            for (GetRequest<?> get : gets) {
                get.plan(chunks, fetcher);
            }
            fetcher.finish();
        } catch (DamagedException | UnsupportedException e) {
            // Another run's bytes fail to verify or decode too, and the user must be told the true cause.

            gets.forEach(get -> get.checkUnchanged(chunks));
            throw e;
        }
        for (GetRequest<?> get : gets) {
            if (get.isUnchecked()) {
                get.checkUnchanged(chunks);
            }
        }
    }

    private boolean isUnchecked() {
        for (GetRequest<?> get : gets) {
            if (get.isUnchecked()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void runAggregated(int readers) {
        checkFresh();
        started = true;
        // The batch has its own communicator, so that a failure ends the batch on all ranks and leaves the reader
        // usable.
        try (Communicator comm = dataset.comm().duplicate()) {
            try {
                runAggregated(comm, readers);
            } catch (RuntimeException | Error e) {
                comm.abandon(e);
                throw e;
            }
        }
        markDone();
    }

    private void runAggregated(Communicator comm, int readers) {
        if (readers < 1 || comm.allReduce(readers, Reduction.MAX) != readers) {
            throw new UsageException(
                    "Cannot read through %s ranks on rank %s: all must give the same number, at least 1"
                            .formatted(readers, comm.rank()));
        }
        dataset.catalog().load(comm, stepsOfAll(comm));
        Communicator group = RankGroups.of(comm).split(readers).comm();
        if (group.rank() == 0) {
            dataset.lookup().attempt(() -> "read for other ranks from the files", () -> {
                ReadRelay.serve(group, dataset.catalog(), dataset.chunks());
                return group;
            });
            run(dataset.chunks(), dataset.workers(), dataset.costs());
        } else {
            ReadRelay leader = new ReadRelay(group);
            // A communicator serves one thread, so the requests go one at a time.
            run(
                    leader,
                    Workers.NONE,
                    new Storage.Costs(
                            dataset.costs().requestTime(), dataset.costs().bytesPerSecond()));
            leader.finish();
        }
        boolean unchecked = comm.allReduce(isUnchecked() ? 1 : 0, Reduction.MAX) == 1;
        dataset.checkNotOverwritten(unchecked && comm.rank() == 0);
        comm.barrier();
    }

    /** Returns on every rank the steps that any rank reads. */
    private SortedSet<Long> stepsOfAll(Communicator comm) {
        long[] mine = gets.stream().flatMapToLong(GetRequest::steps).distinct().toArray();
        long[] all = comm.gather(DataType.INT64, mine, 0).stream()
                .flatMapToLong(LongStream::of)
                .distinct()
                .toArray();
        return new TreeSet<>(
                LongStream.of(comm.broadcast(DataType.INT64, all, 0)).boxed().toList());
    }
}
