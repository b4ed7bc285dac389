/** Where bytes live. Only a program that adds a storage, a codec or an engine uses it directly. */
module org.jadios.storage {
    requires transitive org.jadios;
    requires static org.jspecify;

    exports org.jadios.storage;

    uses org.jadios.storage.Storage;
}
