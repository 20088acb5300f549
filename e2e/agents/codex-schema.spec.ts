import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CALLS } from '../../packages/agent-chat/src/agents/codex/wire/calls.ts';
import { Notification, ServerRequest } from '../../packages/agent-chat/src/agents/codex/wire/incoming.ts';
import { IGNORED_NOTIFICATIONS } from '../../packages/agent-chat/src/agents/codex/wire/ignored.ts';
import { CODEX_PATH } from '../support/agents.ts';
import { expect, test } from '../support/test.ts';
import { UNREAD } from './codex-unread.ts';

/** The alternatives that a schema allows, with references and unions resolved. */
function variantsOf(schema, root) {
  if (schema === true) return [{}];
  if (schema.$ref)
    return variantsOf(
      schema.$ref
        .split('/')
        .slice(1)
        .reduce((node, key) => node[key], root),
      root,
    );
  const { oneOf, anyOf, allOf, ...own } = schema;
  const parts = oneOf ?? anyOf ?? allOf;
  if (!parts) return [own.type ?? []].flat().length > 1 ? own.type.map((type) => ({ ...own, type })) : [own];
  return parts
    .flatMap((part) => variantsOf(part, root))
    .map((part) => ({ ...own, ...part, properties: { ...own.properties, ...part.properties } }));
}

const valuesOf = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : undefined);

/** Where one of our schemas names a field, a type or a value that Codex's lacks. With `isSent`, also where it lacks a required field. */
function misfits(ours, theirs, root, path, isSent) {
  const candidates = variantsOf(theirs, root);
  return variantsOf(ours, ours).flatMap((own) => {
    if (!own.type || own.type === 'null') return [];
    return (valuesOf(own) ?? [undefined]).flatMap((value) => {
      const results = candidates.map((other) => {
        if (!other.type) return [];
        if (other.type.replace('integer', 'number') !== own.type) return [`${path} is no ${own.type}`];
        if (value !== undefined && valuesOf(other)?.includes(value) === false)
          return [`${path} cannot be ${value}`];
        if (own.items) return misfits(own.items, other.items, root, `${path}[]`, isSent);
        const lacking = isSent ? (other.required ?? []).filter((name) => !own.properties?.[name]) : [];
        return [
          ...lacking.map((name) => `${path}.${name} is required`),
          ...Object.entries(own.properties ?? {}).flatMap(([name, field]) =>
            other.properties?.[name]
              ? misfits(field, other.properties[name], root, `${path}.${name}`, isSent)
              : `${path}.${name} does not exist`,
          ),
        ];
      });
      return results.sort((a, b) => a.length - b.length)[0];
    });
  });
}

const tagOf = ({ properties }) => valuesOf(properties?.method ?? properties?.type ?? {})?.[0];

/** Every message, item type and field of Codex's that our schema does not name, as "owner.field". */
function unread(ours, theirs, root, path) {
  const owns = variantsOf(ours, ours);
  return variantsOf(theirs, root).flatMap((other) => {
    if (other.items)
      return owns.flatMap(({ items }) => (items ? unread(items, other.items, root, path) : []));
    const objects = owns.filter(({ properties = {} }) => Object.keys(properties).length > 0);
    if (objects.length === 0 || !other.properties) return [];
    const tag = objects.some(tagOf) ? tagOf(other) : undefined;
    const own = objects.find((each) => tagOf(each) === tag);
    if (!own) return [tag ?? path];
    return Object.entries(other.properties).flatMap(([name, field]) =>
      own.properties[name]
        ? unread(own.properties[name], field, root, name === 'params' ? tag : name)
        : `${tag ?? path}.${name}`,
    );
  });
}

const jsonSchemaOf = (schema) => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });

/** Codex leaves the model's raw items out of its JSON schema, though not out of its types. codex-calls.spec.ts covers them. */
const ListedNotification = z.union(
  Notification.options.filter(({ shape }) => shape.method.value !== 'rawResponseItem/completed'),
);

function generateSchema(scratch) {
  const folder = join(scratch.root, 'schema');
  execFileSync(CODEX_PATH, ['app-server', 'generate-json-schema', '--experimental', '--out', folder], {
    env: scratch.env,
    stdio: 'pipe',
  });
  return (name) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
}

test('every message, item and field that Codex can send is either read or left out on purpose', ({
  scratch,
}) => {
  const read = generateSchema(scratch);
  const found = Object.entries({ ServerNotification: ListedNotification, ServerRequest }).flatMap(
    ([name, ours]) => unread(jsonSchemaOf(ours), read(name), read(name), name),
  );
  const names = new Set(
    found.filter((name) => !IGNORED_NOTIFICATIONS.has(name) && !UNREAD.common.test(name)),
  );
  expect(names).toEqual(new Set(UNREAD.names));
});

test('all that Parley sends to Codex, and reads from it, is in the schema that Codex generates', ({
  scratch,
}) => {
  const read = generateSchema(scratch);
  const check = (ours, name, path, isSent = false) => {
    const theirs = read(name);
    return misfits(jsonSchemaOf(ours), theirs, theirs, path, isSent);
  };

  const found = [
    ...check(ListedNotification, 'ServerNotification', 'notification'),
    ...check(ServerRequest, 'ServerRequest', 'request'),
  ];
  for (const [method, { params, result }] of Object.entries(CALLS)) {
    found.push(
      ...check(
        z.object({ id: z.string(), method: z.literal(method), params }),
        'ClientRequest',
        method,
        true,
      ),
    );
    const request = read('ClientRequest').oneOf.find(
      ({ properties }) => properties.method.enum[0] === method,
    );
    const [, name] = /(\w+)Params/.exec(JSON.stringify(request.properties.params));
    found.push(
      ...check(result, `${method === 'initialize' ? 'v1' : 'v2'}/${name}Response`, `${method} result`),
    );
  }
  expect(found).toEqual([]);

  const wrong = z.object({ method: z.literal('warning'), params: z.object({ message: z.number() }) });
  expect(check(wrong, 'ServerNotification', 'wrong')).toHaveLength(1);
});
