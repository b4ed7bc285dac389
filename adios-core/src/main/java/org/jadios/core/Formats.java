package org.jadios.core;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Format;
import org.jadios.storage.Storage;

/** Chooses among the engines on the class path. */
final class Formats {
    private static final List<Format> ALL = load();

    private Formats() {}

    private static List<Format> load() {
        List<Format> formats = new ArrayList<>();
        ServiceLoader.load(Format.class, Formats.class.getClassLoader()).forEach(formats::add);
        return List.copyOf(formats);
    }

    static Format named(String name) {
        for (Format format : ALL) {
            if (format.name().equals(name)) {
                return format;
            }
        }
        throw new UnsupportedException("the %s engine is not on the class path: add org.jadios:engine-%s"
                .formatted(name, name.equals("HDF5") ? "hdf5" : "bp"));
    }

    /** Returns the format of the content at a path, if there is a dataset. */
    static Optional<Format> find(Path dataset) {
        for (Format format : ALL) {
            if (format.recognizes(dataset)) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }

    /** Returns the format of a dataset that must be there. */
    static Format of(Path dataset) {
        return find(dataset).orElseThrow(() -> {
            if (!Files.exists(dataset)) {
                return new NotFoundException("there is no such file or folder");
            }
            if (!Files.isReadable(dataset)) {
                return new UsageException("permission denied");
            }
            return new UnsupportedException("it is not a dataset in a format on the class path, which has "
                    + ALL.stream().map(Format::name).toList()
                    + (ALL.stream().anyMatch(format -> format.name().equals("HDF5"))
                            ? ""
                            : ". HDF5 needs org.jadios:engine-hdf5"));
        });
    }

    /** Returns the format to write: the named one, else that of the dataset to continue, else the file name's. */
    static Format toWrite(Path dataset, Optional<String> engine, boolean append) {
        Optional<Format> present = find(dataset);
        String name = String.valueOf(dataset.getFileName()).toLowerCase(Locale.ROOT);
        Format format = engine.map(Formats::named)
                .or(() -> present.filter(unused -> append))
                .orElseGet(() -> named(name.endsWith(".h5") || name.endsWith(".hdf5") ? "HDF5" : "BP5"));
        if (present.isPresent() && !present.get().equals(format)) {
            if (append || !format.canReplace(dataset)) {
                throw new UsageException("it holds a %s dataset, not %s. Remove it, convert it, or choose another name"
                        .formatted(present.get().name(), format.name()));
            }
        } else if (present.isEmpty() && !isFree(dataset) && !format.canReplace(dataset)) {
            throw new UsageException("it exists and is not a dataset, so it is left as it is");
        }
        return format;
    }

    /** Returns whether nothing would be lost at a path. */
    private static boolean isFree(Path path) {
        try {
            if (!Files.isDirectory(path)) {
                return !Files.exists(path) || (Files.isRegularFile(path) && Files.size(path) == 0);
            }
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                return !entries.iterator().hasNext();
            }
        } catch (IOException e) {
            throw Storage.failure("examine", path, e);
        }
    }
}
