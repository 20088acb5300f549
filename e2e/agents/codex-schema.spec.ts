import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CALLS } from '../../packages/agent-chat/src/agents/codex/wire/calls.ts';
import { Notification, ServerRequest } from '../../packages/agent-chat/src/agents/codex/wire/incoming.ts';
import { CODEX_PATH } from '../support/agents.ts';
import { expect, test } from '../support/test.ts';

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

test('all that Parley sends to Codex, and reads from it, is in the schema that Codex generates', ({
  scratch,
}) => {
  const folder = join(scratch.root, 'schema');
  execFileSync(CODEX_PATH, ['app-server', 'generate-json-schema', '--experimental', '--out', folder], {
    env: scratch.env,
    stdio: 'pipe',
  });
  const read = (name) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
  const check = (ours, name, path, isSent = false) => {
    const theirs = read(name);
    return misfits(
      z.toJSONSchema(ours, { io: 'input', unrepresentable: 'any' }),
      theirs,
      theirs,
      path,
      isSent,
    );
  };

  const found = [
    ...check(Notification, 'ServerNotification', 'notification'),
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
