import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IMAGE_TYPES, partsForAgent } from '../agents/common/attachments.ts';
import { MAX_ATTACHMENT_BYTES, MAX_PROMPT_BYTES } from '../limits.ts';
import { restoreDraft } from '../reducer/draft.ts';
import { commandInput, commentInput, pathInput, readComment } from './cards.ts';
import { bytesOf, passedLimit } from './size.ts';

const SEEDED = { seed: 15, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom('😀', ...'a \n\r\t"\'`\\@:世'.split('')) });
const stored = (bytes) => ({ type: 'text', text: 'Start', stored: { id: 'a'.repeat(64), bytes } });

test('sizes are counted in bytes', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.uint8Array(), (text, bytes) => {
      const data = Buffer.from(bytes).toString('base64');
      expect(bytesOf([{ type: 'text', text }])).toBe(Buffer.byteLength(text));
      expect(bytesOf([{ type: 'attachment', data }])).toBe(bytes.length);
    }),
    SEEDED,
  );
});

test('each limit takes its last byte, and is named for one more', () => {
  const others = [stored(MAX_PROMPT_BYTES - 5)];
  expect([passedLimit(MAX_ATTACHMENT_BYTES, []), passedLimit(5, others)]).toEqual([null, null]);
  expect(passedLimit(MAX_ATTACHMENT_BYTES + 1, [])).toContain(`${MAX_ATTACHMENT_BYTES / 2 ** 20} MiB`);
  expect(passedLimit(6, others)).toContain(`${MAX_PROMPT_BYTES / 2 ** 20} MiB`);
});

test('a path is given exactly, and a comment reads back as it was written', () => {
  fc.assert(
    fc.property(awkward, awkward, (name, comment) => {
      const { text } = pathInput(`/${name}`);
      const [, inline, , inFence] = /^Attached file:(?: (.*\S)|\n(`{3,})\n([^]*)\n\2)$/.exec(text);
      expect(inline ?? inFence).toBe(`/${name}`);
      const line = name.replaceAll('\n', '');
      expect(readComment(commentInput(name, comment, line).text, name)).toEqual({ comment, line });
    }),
    SEEDED,
  );
});

test('a file that an agent cannot read goes by its path, and is refused only if it has none', () => {
  const pdf = { type: 'attachment', name: 'a.pdf', mimeType: 'application/pdf', data: 'AAAA' };
  const image = { ...pdf, mimeType: 'image/png', path: '/a.png' };
  const parts = (...input) => partsForAgent(input, 'Agent', IMAGE_TYPES);
  expect(parts(image, { ...pdf, path: '/a.pdf' }, { ...pdf, isOptional: true })).toEqual([
    pathInput('/a.png'),
    image,
    pathInput('/a.pdf'),
  ]);
  expect(() => parts(pdf)).toThrow('Agent cannot take a.pdf');
});

test.each([stored(50_000), pathInput('/a'), commandInput('ls', '$ ls')])(
  'a part that was not typed returns to the draft as an attachment: $text',
  (part) => {
    expect(restoreDraft({ inputDraft: '', attachments: [] }, [part])).toEqual({
      inputDraft: '',
      attachments: [part],
    });
  },
);
