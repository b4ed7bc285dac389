package org.jadios.benchmarks.driver;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/**
 * The benchmarks' baseline, which uses no I/O library. It moves exactly the wanted bytes between the Java arrays and
 * one raw file per writer, through a direct buffer in which it computes their CRC32C. It has no metadata, min/max or
 * compression, and its system calls were planned by {@code PlainLoopPlan} before the process started.
 *
 * <p>As the <em>full loop</em> it also does the rest that a row demands of any library, with the kernels of jadios: a copy for each block, min/max, a
 * checksum for each page, and zstd. It keeps none of the results but the data.
 */
final class PlainLoopDriver extends IoDriver {
    private static final int PAGE = 4096;

    private final int[] writer;
    private final long[] position;
    private final int[] bytes;

    /** For each call, three numbers for each part of an array that it moves: the array, an offset and a length. */
    private final int[][] parts;

    private final int longestCall;
    private final ByteBuffer[] buffers;
    private final ZstdPlanes[] compressors;
    private final FileChannel[] files;
    private final boolean full;
    private final boolean compresses;

    /** The bytes that one checksum of the full loop covers. */
    private final int checksumBytes;

    PlainLoopDriver(DriverPlan plan, @Nullable Communicator comm, int threads, boolean full) {
        super(plan, comm);
        this.full = full;
        compresses = full && !plan.operation.equals("none");
        checksumBytes = plan.engine.equals("HDF5") ? 64 << 10 : PAGE;
        buffers = new ByteBuffer[threads];
        compressors = new ZstdPlanes[threads];
        files = new FileChannel[plan.nextInt()];
        int calls = plan.nextInt();
        writer = new int[calls];
        position = new long[calls];
        bytes = new int[calls];
        parts = new int[calls][];
        int longest = 0;
        for (int call = 0; call < calls; call++) {
            writer[call] = plan.nextInt();
            // What is compressed keeps a fixed place, with room to grow.
            position[call] = plan.nextLong() * (compresses ? 2 : 1);
            bytes[call] = plan.nextInt();
            parts[call] = new int[plan.nextInt()];
            for (int i = 0; i < parts[call].length; i++) {
                parts[call][i] = plan.nextInt();
            }
            longest = Math.max(longest, bytes[call]);
        }
        longestCall = longest;
        if (comm != null && plan.engine.equals("HDF5") && plan.access.equals("OWN_BLOCKS")) {
            // The ranks share one file, as they do in HDF5, and the kernel lets only one write to it at a time.
            long share = position[calls - 1] + bytes[calls - 1];
            for (int call = 0; call < calls; call++) {
                position[call] += share * writer[call];
                writer[call] = 0;
            }
        }
    }

    @Override
    long write(Path dataset) throws IOException, InterruptedException {
        ClassLoading[] loaders = ClassLoading.prepare(buffers.length);
        long start = startTogether();
        ClassLoading.runAll(loaders);
        Files.createDirectories(dataset);
        try (FileChannel file = FileChannel.open(dataset.resolve("raw." + writer[0]), CREATE, WRITE)) {
            files[writer[0]] = file;
            run(true);
            if (plan.put.equals("DURABLE")) {
                file.force(true);
            }
        }
        return System.nanoTime() - start;
    }

    @Override
    long read(Path dataset) throws IOException, InterruptedException {
        boolean[] needed = new boolean[files.length];
        for (int file : writer) {
            needed[file] = true;
        }
        ClassLoading[] loaders = ClassLoading.prepare(buffers.length);
        long start = startTogether();
        ClassLoading.runAll(loaders);
        for (int file = 0; file < files.length; file++) {
            if (needed[file]) {
                files[file] = FileChannel.open(dataset.resolve("raw." + file));
            }
        }
        run(false);
        for (int file = 0; file < files.length; file++) {
            if (needed[file]) {
                files[file].close();
            }
        }
        return System.nanoTime() - start;
    }

    private void run(boolean writing) throws IOException, InterruptedException {
        AtomicInteger next = new AtomicInteger();
        Mover[] movers = new Mover[buffers.length];
        for (int i = movers.length - 1; i >= 0; i--) {
            movers[i] = new Mover(i, next, writing);
            if (i > 0) {
                movers[i].start();
            }
        }
        movers[0].move();
        for (int i = 1; i < movers.length; i++) {
            movers[i].join();
            if (movers[i].failure != null) {
                throw movers[i].failure;
            }
        }
    }

    private final class Mover extends Thread {
        private final int number;
        private final AtomicInteger next;
        private final boolean writing;
        private @Nullable IOException failure;

        Mover(int number, AtomicInteger next, boolean writing) {
            this.number = number;
            this.next = next;
            this.writing = writing;
        }

        @Override
        public void run() {
            try {
                move();
            } catch (IOException e) {
                failure = e;
            }
        }

        void move() throws IOException {
            if (buffers[number] == null) {
                // The kernel copies at half the speed into a buffer that starts just after a page does.
                buffers[number] = ByteBuffer.allocateDirect(longestCall + (compresses ? 3 : 2) * PAGE)
                        .alignedSlice(PAGE)
                        .order(ByteOrder.nativeOrder());
                if (compresses) {
                    compressors[number] = new ZstdPlanes(longestCall);
                }
            }
            ByteBuffer buffer = buffers[number].clear();
            DoubleBuffer doubles = buffer.asDoubleBuffer();
            CRC32C checksum = new CRC32C();
            for (int call = next.getAndIncrement(); call < parts.length; call = next.getAndIncrement()) {
                buffer.clear().limit(bytes[call]);
                if (full) {
                    moveFully(call, buffer, doubles, checksum);
                } else if (writing) {
                    copy(parts[call], doubles);
                    checksum.update(buffer);
                    transfer(call, buffer.flip());
                } else {
                    transfer(call, buffer);
                    checksum.update(buffer.flip());
                    copy(parts[call], doubles);
                }
            }
        }

        private void moveFully(int call, ByteBuffer buffer, DoubleBuffer doubles, CRC32C checksum) throws IOException {
            int[] part = parts[call];
            if (writing) {
                for (int i = 0; i < part.length; i += 3) {
                    new MinMaxScanner(DataType.FLOAT64).scan(arrays[part[i]], part[i + 1], part[i + 1] + part[i + 2]);
                }
                copy(part, doubles);
                if (compresses) {
                    compressors[number].compress(buffer);
                }
                checksumPages(buffer, checksum);
                transfer(call, buffer.flip());
                return;
            }
            if (compresses) {
                transfer(call, buffer.limit(Integer.BYTES));
                buffer.limit(compressors[number].storedLength(buffer));
            }
            transfer(call, buffer);
            checksumPages(buffer.flip(), checksum);
            if (compresses) {
                compressors[number].decompress(buffer, bytes[call]);
            }
            copy(part, doubles);
        }

        private void checksumPages(ByteBuffer buffer, CRC32C checksum) {
            for (int end = buffer.limit(); buffer.position() < end; checksum.reset()) {
                checksum.update(buffer.limit(Math.min(end, buffer.position() + checksumBytes)));
            }
        }

        private void copy(int[] part, DoubleBuffer doubles) {
            for (int i = 0, at = 0; i < part.length; at += part[i + 2], i += 3) {
                if (writing) {
                    doubles.put(at, arrays[part[i]], part[i + 1], part[i + 2]);
                } else {
                    doubles.get(at, arrays[part[i]], part[i + 1], part[i + 2]);
                }
            }
        }

        private void transfer(int call, ByteBuffer buffer) throws IOException {
            FileChannel file = files[writer[call]];
            while (buffer.hasRemaining()) {
                long at = position[call] + buffer.position();
                if ((writing ? file.write(buffer, at) : file.read(buffer, at)) < 0) {
                    throw new EOFException("The raw file ends before byte " + at);
                }
            }
        }
    }
}
