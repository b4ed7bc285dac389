package org.jadios.benchmarks.driver;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;

/**
 * The benchmarks' baseline, which uses no I/O library: it calls {@code pwrite} or {@code pread} for exactly the wanted
 * bytes, between native memory and one raw file per writer. The calls are planned before the timing starts.
 */
final class BareCallsDriver implements IoDriver {
    private static final int LONGEST_CALL = 8 << 20;

    private final BenchmarkJob job;
    private final Communicator comm;
    private final int threads;
    private final ByteBuffer memory;
    private final List<Call> calls = new ArrayList<>();

    /** One system call: bytes of one step that are contiguous both in a writer's file and in memory. */
    private record Call(int writer, int step, long position, int offset, int length) {}

    private interface Move {
        int apply(int writer, ByteBuffer bytes, long position) throws IOException;
    }

    BareCallsDriver(BenchmarkJob job, Communicator comm, int threads) {
        this.job = job;
        this.comm = comm;
        this.threads = threads;
        int offset = 0;
        for (ArrayTransfer transfer : job.transfers(comm.rank())) {
            for (int i = 0; i < transfer.stepCount(); i++) {
                for (int writer = 0; writer < job.dataset().writers(); writer++) {
                    plan(transfer, transfer.step() + i, writer, offset);
                }
                offset = Math.toIntExact(offset + transfer.box().elementCount() * Double.BYTES);
            }
        }
        this.memory = ByteBuffer.allocateDirect(offset).order(ByteOrder.nativeOrder());
    }

    @Override
    public void load(Path rawFile) throws IOException {
        try (FileChannel file = FileChannel.open(rawFile)) {
            run((writer, bytes, position) -> file.read(bytes, position));
        }
    }

    @Override
    public long write(Path dataset) throws IOException {
        comm.barrier();
        long start = System.nanoTime();
        Files.createDirectories(dataset);
        try (FileChannel file = FileChannel.open(DatasetSpec.rawFile(dataset, comm.rank()), CREATE_NEW, WRITE)) {
            run((writer, bytes, position) -> file.write(bytes, position));
            if (job.put() == BenchmarkJob.Put.DURABLE) {
                file.force(true);
            }
        }
        return System.nanoTime() - start;
    }

    @Override
    public long read(Path dataset) throws IOException {
        int[] needed = calls.stream().mapToInt(Call::writer).distinct().toArray();
        FileChannel[] files = new FileChannel[job.dataset().writers()];
        comm.barrier();
        long start = System.nanoTime();
        for (int writer : needed) {
            files[writer] = FileChannel.open(DatasetSpec.rawFile(dataset, writer));
        }
        run((writer, bytes, position) -> files[writer].read(bytes, position));
        for (int writer : needed) {
            files[writer].close();
        }
        return System.nanoTime() - start;
    }

    @Override
    public void clear() {
        for (int at = 0; at < memory.capacity(); at += Double.BYTES) {
            memory.putDouble(at, Double.NaN);
        }
    }

    @Override
    public void values(DoubleConsumer out) {
        for (int at = 0; at < memory.capacity(); at += Double.BYTES) {
            out.accept(memory.getDouble(at));
        }
    }

    private void run(Move move) {
        AtomicInteger next = new AtomicInteger();
        int share = Math.max(1, calls.size() / (64 * threads));
        IntStream.range(0, threads).parallel().forEach(thread -> {
            ByteBuffer bytes = memory.duplicate();
            for (int i = next.getAndAdd(share); i < calls.size(); i = next.getAndAdd(share)) {
                for (Call call : calls.subList(i, Math.min(i + share, calls.size()))) {
                    perform(call, move, bytes);
                }
            }
        });
    }

    private static void perform(Call call, Move move, ByteBuffer bytes) {
        bytes.limit(call.offset() + call.length()).position(call.offset());
        try {
            while (bytes.hasRemaining()) {
                if (move.apply(call.writer(), bytes, call.position() + bytes.position() - call.offset()) < 0) {
                    throw new EOFException("The raw file ends before " + call);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void plan(ArrayTransfer transfer, int step, int writer, int offset) {
        Box block = job.dataset().block(writer);
        long first = ((long) step * job.dataset().variables() + transfer.variable()) * block.elementCount();
        block.intersection(transfer.box())
                .ifPresent(part -> ArrayTransfer.forEachRow(
                        part,
                        index -> add(new Call(
                                writer,
                                step,
                                (first + place(index, block)) * Double.BYTES,
                                offset + (int) place(index, transfer.box()) * Double.BYTES,
                                (int) part.count(part.ndim() - 1) * Double.BYTES))));
    }

    private void add(Call call) {
        Call last = calls.isEmpty() ? call : calls.get(calls.size() - 1);
        if (last.writer() == call.writer()
                && last.step() == call.step()
                && last.position() + last.length() == call.position()
                && last.offset() + last.length() == call.offset()
                && last.length() + call.length() <= LONGEST_CALL) {
            calls.set(
                    calls.size() - 1,
                    new Call(
                            last.writer(), last.step(), last.position(), last.offset(), last.length() + call.length()));
        } else {
            calls.add(call);
        }
    }

    private static long place(long[] index, Box box) {
        long place = 0;
        for (int d = 0; d < index.length; d++) {
            place = place * box.count(d) + index[d] - box.start(d);
        }
        return place;
    }
}
