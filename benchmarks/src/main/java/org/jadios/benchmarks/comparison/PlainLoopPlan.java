package org.jadios.benchmarks.comparison;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jadios.Box;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.DatasetSpec;

/**
 * Plans the system calls of the plain loop, which is the benchmarks' baseline. A call moves bytes of one step that are
 * adjacent in a writer's raw file, from or to parts of one or more arrays.
 */
final class PlainLoopPlan {
    /** The most elements of a call. They fit in a core's cache. */
    private static final int PIECE = (512 << 10) / Double.BYTES;

    private final DatasetSpec dataset;

    /** A part ends at each multiple of this many elements of a file. */
    private final long partLength;

    private final List<Call> calls = new ArrayList<>();

    private static final class Call {
        int writer;
        int step;
        long firstElement;
        int elements;

        /** Three numbers for each part: the array, an offset in it and a length. */
        final List<Integer> parts = new ArrayList<>();
    }

    /** Plans a copy for each block, as the full loop makes, or as few copies as can be. */
    PlainLoopPlan(DatasetSpec dataset, List<ArrayTransfer> transfers, boolean byBlock) {
        this.dataset = dataset;
        partLength = byBlock ? dataset.puts(0).get(0).box().elementCount() : Long.MAX_VALUE;
        for (int array = 0; array < transfers.size(); array++) {
            for (int i = 0; i < transfers.get(array).stepCount(); i++) {
                for (int writer = 0; writer < dataset.writers(); writer++) {
                    plan(array, transfers.get(array), i, writer);
                }
            }
        }
    }

    /** Prints the number of writers and the list of calls: writer, position, bytes, and the list of parts' numbers. */
    void print(PrintWriter out) {
        out.println(dataset.writers() + " " + calls.size());
        for (Call call : calls) {
            out.println(call.writer + " " + call.firstElement * Double.BYTES + " " + call.elements * Double.BYTES);
            out.println(call.parts.size());
            call.parts.forEach(out::println);
        }
    }

    private void plan(int array, ArrayTransfer transfer, int stepsBefore, int writer) {
        Box block = dataset.block(writer);
        int step = transfer.step() + stepsBefore;
        long inFile = ((long) step * dataset.variables() + transfer.variable()) * block.elementCount();
        long inArray = stepsBefore * transfer.box().elementCount();
        block.intersection(transfer.box())
                .ifPresent(part -> ArrayTransfer.forEachRow(
                        part,
                        index -> add(
                                writer,
                                step,
                                inFile + place(index, block),
                                array,
                                (int) (inArray + place(index, transfer.box())),
                                (int) part.count(part.ndim() - 1))));
    }

    private void add(int writer, int step, long inFile, int array, int inArray, int length) {
        for (int done = 0; done < length; ) {
            Call call = callThatContinues(writer, step, inFile + done);
            long inPart = (inFile + done) % partLength;
            int count = (int) Math.min(Math.min(length - done, PIECE - call.elements), partLength - inPart);
            List<Integer> parts = call.parts;
            int end = parts.size();
            if (end > 0
                    && inPart > 0
                    && parts.get(end - 3) == array
                    && parts.get(end - 2) + parts.get(end - 1) == inArray + done) {
                parts.set(end - 1, parts.get(end - 1) + count);
            } else {
                parts.addAll(List.of(array, inArray + done, count));
            }
            call.elements += count;
            done += count;
        }
    }

    private Call callThatContinues(int writer, int step, long inFile) {
        if (!calls.isEmpty()) {
            Call last = calls.get(calls.size() - 1);
            boolean adjacent = last.writer == writer && last.firstElement + last.elements == inFile;
            if (adjacent && last.step == step && last.elements < PIECE) {
                return last;
            }
        }
        Call call = new Call();
        call.writer = writer;
        call.step = step;
        call.firstElement = inFile;
        calls.add(call);
        return call;
    }

    private static long place(long[] index, Box box) {
        long place = 0;
        for (int d = 0; d < index.length; d++) {
            place = place * box.count(d) + index[d] - box.start(d);
        }
        return place;
    }
}
