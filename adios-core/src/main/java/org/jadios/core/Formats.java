package org.jadios.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.EngineDeclaration;
import org.jadios.core.config.IoConfig;
import org.jadios.core.config.OptionalEngine;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.core.publish.ObjectLeftovers;
import org.jadios.storage.FileStatus;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Finds the engines on the class path, and chooses the one that reads or writes a dataset. */
final class Formats {
    private static final List<Format> ALL = load();

    private Formats() {}

    private static List<Format> load() {
        List<Format> formats = new ArrayList<>();
        for (Format format : ServiceLoader.load(Format.class, Formats.class.getClassLoader())) {
            formats.add(format);
        }
        return List.copyOf(formats);
    }

    static List<Format> all() {
        return ALL;
    }

    /** Returns the format of a name that {@code IoConfig.engine} or {@link Format#name} gave. */
    static Format named(String name) {
        for (Format format : ALL) {
            if (format.name().equals(name)) {
                return format;
            }
        }
        if (name.equals(IoConfig.NULL_ENGINE)) {
            return NullFormat.create();
        }
        throw OptionalEngine.valueOf(name).missing();
    }

    /** Returns the named engine if it stores nothing, and otherwise null. */
    static @Nullable Format staging(Optional<String> engine) {
        if (engine.isEmpty()) {
            return null;
        }
        String name = engine.get();
        for (Format format : ALL) {
            if (format.name().equals(name)) {
                return format.staging() != null ? format : null;
            }
        }
        // A reader tells a file's format from its content, so it can do without a file engine that is named but
        // missing.
        return name.equals(IoConfig.NULL_ENGINE) || name.equals(OptionalEngine.SST.name()) ? named(name) : null;
    }

    /** Returns the format of the content at a path, if there is a dataset. */
    static Optional<Format> find(StoragePath dataset) {
        // Those that fit the name are asked first, which mostly spares the others' requests and classes.
        String name = dataset.name().toLowerCase(Locale.ROOT);
        for (boolean fitting : new boolean[] {true, false}) {
            for (Format format : ALL) {
                if (hasEnding(name, format) == fitting && format.recognizes(dataset)) {
                    return Optional.of(format);
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the format of a dataset that must be there. */
    static Format of(StoragePath dataset) {
        Optional<Format> found = find(dataset);
        if (found.isEmpty()) {
            throw notADataset(dataset);
        }
        return found.get();
    }

    private static RuntimeException notADataset(StoragePath dataset) {
        if (!dataset.exists()) {
            boolean streamed = dataset.nativePath().isPresent()
                    && dataset.resolveSibling(dataset.name() + ".sst").exists();
            return new NotFoundException("there is no such file or folder"
                    + (streamed
                            ? ", but an SST stream of that name: set the engine SST for the reader too, or give a command "
                                    + dataset.name() + ".sst"
                            : ""));
        }
        if (dataset.name().endsWith(".sst") && !dataset.isFolder()) {
            return new UnsupportedException("it is not a dataset. If it is the contact file of an SST stream, "
                    + "bpls --follow lists that stream and jadios convert records it");
        }

        if (dataset.isFolder() && holdsOnlyADraft(dataset)) {
            return new NotFoundException("its writer has not published it");
        }
        return new UnsupportedException("it is not a dataset in a format on the class path, which has "
                + ALL.stream().map(Format::name).toList()
                + (ALL.stream().anyMatch(format -> format.name().equals("HDF5"))
                        ? ""
                        : ". HDF5 needs " + OptionalEngine.HDF5.artifact()));
    }

    /**
     * Returns the format to write: that of the named engine, else that of the dataset to append to, else the one that the
     * file name chooses. Fails if the storage cannot hold it, or if writing would destroy something else.
     */
    static Format toWrite(StoragePath dataset, Optional<String> engine, boolean append) {
        Optional<Format> present = find(dataset);
        Format format;
        if (engine.isPresent()) {
            format = named(engine.get());
        } else if (append && present.isPresent()) {
            format = present.get();
        } else {
            format = forFileName(dataset.name().toLowerCase(Locale.ROOT));
        }
        if (!dataset.storage().isObjectStore() || (!format.writesObjects() && format.folderLayout() != null)) {
            for (Storage.Capability capability : format.capabilitiesForWriting()) {
                dataset.require(capability);
            }
        }
        if (present.isPresent() && !present.get().equals(format)) {
            if (append || !format.canReplace(dataset)) {
                throw new UsageException("it holds a %s dataset, not %s. Remove it, convert it, or choose another name"
                        .formatted(present.get().name(), format.name()));
            }
        } else if (present.isEmpty() && !isFree(dataset) && !format.canReplace(dataset)) {
            throw new UsageException("it exists and is not a dataset, so it is left as it is");
        }
        if (present.isEmpty() && dataset.storage().isObjectStore()) {
            DatasetPaths.of(format, dataset).checkPrefix();
        }
        return format;
    }

    /** Returns the format that declares the name's ending, else the default one. */
    private static Format forFileName(String fileName) {
        List<Format> byEnding = new ArrayList<>();
        List<Format> defaults = new ArrayList<>();
        for (Format format : ALL) {
            if (hasEnding(fileName, format)) {
                byEnding.add(format);
            }
            if (format.isDefault()) {
                defaults.add(format);
            }
        }
        if (byEnding.isEmpty()) {
            for (OptionalEngine optional : OptionalEngine.values()) {
                if (hasEnding(fileName, optional)) {
                    throw optional.missing();
                }
            }
        }
        List<Format> candidates = byEnding.isEmpty() ? defaults : byEnding;
        if (candidates.isEmpty()) {
            throw OptionalEngine.BP5.missing();
        }
        if (candidates.size() > 1) {
            throw new UsageException("its name fits the engines %s: choose one with setEngine"
                    .formatted(candidates.stream().map(Format::name).toList()));
        }
        return candidates.get(0);
    }

    private static boolean hasEnding(String fileName, EngineDeclaration engine) {
        for (String ending : engine.fileEndings()) {
            if (fileName.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }

    private static boolean holdsOnlyADraft(StoragePath folder) {
        List<StoragePath> entries = folder.list();
        return !entries.isEmpty()
                && (entries.stream().allMatch(entry -> entry.name().startsWith(LockFiles.PREFIX))
                        || ObjectLeftovers.areUnpublished(folder, ALL));
    }

    /** Returns whether a path holds nothing that writing there would destroy. */
    private static boolean isFree(StoragePath path) {
        FileStatus status = path.status();
        if (status == null) {
            return true;
        }
        return status.type() == FileStatus.Type.FILE
                ? status.size() == 0
                : status.type() == FileStatus.Type.FOLDER && path.list().isEmpty();
    }
}
