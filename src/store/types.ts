/** Strings and numbers are different ids: `1` is not `'1'`. */
export type Id = string | number;

/** `'embed'`: copied into the records that link to it. `'reference'`: fetched when they are read. */
export type Layout = 'embed' | 'reference';
export type LayoutSetting = Layout | 'auto';

export interface LinkSchema {
  /** The collection that the ids belong to. */
  readonly to: string;
  /** The field holds an array of ids, not one. */
  readonly many?: boolean;
}

export interface CollectionSchema {
  /** The field that holds a record's id. */
  readonly key: string;
  readonly links?: { readonly [field: string]: LinkSchema };
  /** `'auto'` unless given. */
  readonly layout?: LayoutSetting;
  /** Under `'auto'`, a record that more records than this link to is referenced. 1000 unless given. */
  readonly maxLinks?: number;
}

export type StoreSchemas = { readonly [collection: string]: CollectionSchema };

/** A record with ids in its link fields. Its other fields hold any JSON values. */
export type StoredRecord = { [field: string]: any };

type LinkFields<C extends CollectionSchema, Many, One> = C extends { links: infer Links }
  ? { -readonly [F in keyof Links]: Links[F] extends { many: true } ? Many : One }
  : {};

/** A record, or a patch, as it is written. */
export type WrittenRecord<C extends CollectionSchema> = StoredRecord &
  Partial<LinkFields<C, readonly Id[] | null, Id | null>>;

/** A record as `get` gives it, with the linked records in place of their ids. */
export type ResolvedRecord<C extends CollectionSchema> = StoredRecord &
  LinkFields<C, StoredRecord[], StoredRecord | null>;

export interface WriteOptions {
  /** Pins the record's layout, or with `'auto'` unpins it. Left out, a pin stays. */
  readonly layout?: LayoutSetting;
}
