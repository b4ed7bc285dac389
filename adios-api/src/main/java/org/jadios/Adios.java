package org.jadios;

import java.lang.reflect.Array;
import java.net.URI;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of the library. An instance combines a set of ranks with an optional configuration file, and creates
 * the {@link AdiosIO} objects that open datasets. It holds no files and needs no closing.
 *
 * <pre>{@code
 * AdiosIO io = Adios.create().declareIO("sim");
 * Variable<double[]> t = io.defineVariable("T", DataType.FLOAT64, Shape.global(3));
 * try (WriteEngine out = io.openWriter(Path.of("sim.bp"))) {
 *     out.beginStep();
 *     out.put(t, new double[] {1, 2, 3});
 *     out.endStep();
 * }
 * }</pre>
 */
public interface Adios {
    /** Returns an instance for a serial program. Local. */
    static Adios create() {
        return create(Communicator.self());
    }

    /** Returns an instance whose engines span the given ranks. Local. */
    static Adios create(Communicator comm) {
        return provider().create(comm, null);
    }

    /** Returns an instance for a serial program, configured by an ADIOS2 XML or YAML file. Local. */
    static Adios create(Path configFile) {
        return create(Communicator.self(), configFile);
    }

    /** Returns an instance configured by an ADIOS2 XML or YAML file, which rank 0 reads for all. Collective. */
    static Adios create(Communicator comm, Path configFile) {
        return provider().create(comm, configFile);
    }

    /**
     * Returns the path that a file name or a URL names, as a user types it: {@code run.bp}, {@code s3://runs/run.bp} or
     * {@code https://example.org/run.h5}. Makes no request. Local.
     *
     * <p>Every open accepts the result. The path of a URL can be resolved, compared and printed, which leaves out any
     * password and query. {@code Files} can tell what is there, list it and delete it, but not open it.
     *
     * @throws UnsupportedException if no storage on the class path serves the URL's scheme
     */
    static Path path(String location) {
        int schemeEnd = location.indexOf("://");
        boolean isUrl = schemeEnd > 0 && location.indexOf('/') > schemeEnd;
        return isUrl ? provider().path(location) : Path.of(location);
    }

    /** Like {@link #path(String)}, for a URI, in which a series' percent sign is {@code %25}. Local. */
    static Path path(URI location) {
        return provider().path(location);
    }

    /** Opens a dataset for random access on this rank alone, with default settings. Local. */
    static ReadEngine open(Path dataset) {
        return create().declareIO("reader").openReader(dataset);
    }

    /** Like {@link #open(Path)}, at a URI. Local. */
    static ReadEngine open(URI dataset) {
        return open(path(dataset));
    }

    /** Like {@link #read(Path, String, DataType)}, at a URI. Local. */
    static <A> A read(URI dataset, String name, DataType<A, ?> type) {
        return read(path(dataset), name, type);
    }

    /** Returns the whole of a variable at the last step that has it. For scripts. Local. */
    static <A> A read(Path dataset, String name, DataType<A, ?> type) {
        try (ReadEngine in = open(dataset)) {
            return in.get(in.variable(name, type), Selection.all().atLastStep());
        }
    }

    /**
     * Writes a dataset of one step and one global array, <em>replacing</em> any dataset at that path. Without a shape
     * the array is 1-D. For scripts. The array may be reused on return. Local.
     */
    static <A> void write(Path dataset, String name, DataType<A, ?> type, A elements, long... shape) {
        long length = Array.getLength(elements);
        long perElement = type.isComplex() ? 2 : 1;
        Box whole = shape.length == 0 ? Box.ofCount(length / perElement) : Box.ofCount(shape);
        if (length % perElement != 0 || length / perElement != whole.elementCount()) {
            throw new UsageException("Cannot write '" + name + "' to " + dataset + ": an array of length " + length
                    + " does not hold the " + whole.elementCount() + " " + type + " elements of the shape");
        }
        AdiosIO io = create().declareIO("writer");
        Variable<A> variable = io.defineVariable(name, type, Shape.global(whole.count()));
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.putDeferred(variable, whole, elements);
            out.endStep();
        }
    }

    /** Like {@link #write(Path, String, DataType, Object, long...)}, at a URI. The array may be reused on return. Local. */
    static <A> void write(URI dataset, String name, DataType<A, ?> type, A elements, long... shape) {
        write(path(dataset), name, type, elements, shape);
    }

    /**
     * Returns a new IO, with the settings that the configuration file gives for its name. A name is declared once.
     * Local.
     */
    AdiosIO declareIO(String name);

    /** Returns the IO that was declared under the given name. Local. */
    AdiosIO io(String name);

    private static Provider provider() {
        Iterator<Provider> found =
                ServiceLoader.load(Provider.class, Adios.class.getClassLoader()).iterator();
        if (!found.hasNext()) {
            throw new UnsupportedException(
                    "No jadios engine is on the class path: add org.jadios:engine-bp or org.jadios:engine-hdf5");
        }
        return found.next();
    }

    /** Internal: the service that the core implements. Not covered by the compatibility promise. */
    interface Provider {
        /** Returns an instance on the given ranks. */
        Adios create(Communicator comm, @Nullable Path configFile);

        /** Returns the path of a URI. */
        Path path(URI location);

        /** Returns the path of a URL as people type it. */
        Path path(String url);
    }
}
