package org.jadios.tests.contract.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Writes one rank's part of a plan, with a random form of put for each block, and wipes all memory that is its again. */
public final class Player {
    private final Plan plan;
    private final AdiosIO io;
    private final int rank;
    private final Random random;
    private final List<Surroundings<?>> lent = new ArrayList<>();

    /** Defines the plan's variables. Arrays are compressed with the operator if it is given any parameters. */
    public Player(Plan plan, AdiosIO io, int rank, long seed, String operator, Map<String, String> parameters) {
        this.plan = plan;
        this.io = io;
        this.rank = rank;
        this.random = new Random(seed * 1009 + rank);
        for (Spec spec : plan.specs()) {
            if (spec.kind() == Kind.GLOBAL_VALUE) {
                io.defineValue(spec.name(), spec.type());
            } else if (spec.kind() == Kind.LOCAL_VALUE) {
                io.defineLocalValue(spec.name(), spec.type());
            } else {
                io.defineVariable(spec.name(), spec.type(), spec.shape());
                if (!parameters.isEmpty()) {
                    io.addOperation(spec.name(), operator, parameters);
                }
            }
        }
    }

    /** Writes the steps {@code from <= step < to} and closes the engine. */
    public void play(WriteEngine engine, int from, int to) {
        try (WriteEngine out = engine) {
            for (int step = from; step < to; step++) {
                assertThat(out.beginStep()).isEqualTo(step);
                play(out, plan.steps().get(step));
                out.endStep();
                wipeLent();
            }
        }
    }

    private void play(WriteEngine out, Step step) {
        if (rank == 0 || rank == step.ranks() - 1) {
            step.attributes().forEach(io::defineAttribute);
        }
        step.shapes().forEach((spec, whole) -> {
            if (step.has(spec) && !spec.shape().equals(Shape.global(whole.count()))) {
                out.setShape(io.variable(spec.name(), spec.type()), whole.count());
            }
        });
        List<Runnable> calls = new ArrayList<>();
        for (Put put : step.puts()) {
            if (put.rank() == rank) {
                calls.add(() -> put(out, put, put.spec().type()));
            }
        }
        Runnable flush = () -> {
            out.flush();
            wipeLent();
        };
        Collections.nCopies(step.flushes(), flush).forEach(call -> calls.add(random.nextInt(calls.size() + 1), call));
        calls.forEach(Runnable::run);
    }

    private void wipeLent() {
        lent.forEach(Surroundings::wipe);
        lent.clear();
    }

    private <A, V> void put(WriteEngine out, Put put, DataType<A, V> type) {
        A data = type.arrayClass().cast(put.data());
        if (put.spec().kind().isValue()) {
            out.put(io.value(put.spec().name(), type), type.element(data, 0));
            return;
        }
        Variable<A> variable = io.variable(put.spec().name(), type);
        int style = random.nextInt(5);
        if (style == 0) {
            Box block = Box.ofCount(put.box().count());
            out.putPieces(
                    variable,
                    put.box(),
                    (piece, bytes) -> bytes.put(
                            Elements.bytes(type, Elements.cut(type, data, block, piece), ByteOrder.LITTLE_ENDIAN)));
            return;
        }
        Surroundings<A> source = new Surroundings<>(type, put.box(), data, random);
        if (style < 3) {
            out.put(variable, put.box(), source.memory());
            source.wipe();
        } else {
            out.putDeferred(variable, put.box(), source.memory());
            lent.add(source);
        }
    }
}
