// Prose as models write it about code, which is full of Markdown's marks and has no markup.
import fc from 'fast-check';

const name = fc.constantFrom('a', 'x', 'n', 'src', 'foo', 'user_id', 'width', 'λ', 'ширина', 'v2');
const number = fc.integer({ min: 0, max: 999 }).map(String);
const extension = fc.constantFrom('ts', 'py', 'js', 'json', 'test.tsx');
const operand = fc.oneof(name, number);

/** Each hole is filled with a generated value. */
const shape = ({ raw }: TemplateStringsArray, ...holes: fc.Arbitrary<string>[]): fc.Arbitrary<string> =>
  fc.tuple(...holes).map((values) => String.raw({ raw }, ...values));

const path = fc.oneof(
  shape`${name}/__init__.py`,
  shape`${name}/__tests__/_${name}_.${extension}`,
  shape`~/${name}/.${name}`,
  shape`app/[${name}]/(${name})/[...rest].${extension}`,
  shape`C:\Users\_${name}\.config\*.${extension}`,
  shape`\\server\\${name}$\#${number}`,
  shape`..\\${name}\[${number}]`,
  fc.constantFrom('__init__', '__name__', '__FILE__', 'self.__dict__', '_private', '__dirname', 'a_b_c'),
);

const glob = fc.oneof(
  shape`*.${extension}`,
  shape`**/*.${extension}`,
  shape`${name}/**/*`,
  shape`**/${name}/**`,
  shape`${name}/*/${name}`,
  shape`*.{ts,js}`,
  shape`*.${name}.*`,
  shape`*_test.${extension}`,
  shape`${name}-*`,
  shape`"*"`,
);

const arithmetic = fc.oneof(
  shape`${operand}*${operand}`,
  shape`${operand}*${operand}*${operand}`,
  shape`${operand} * ${operand}`,
  shape`${operand}**${number}`,
  shape`(${operand}+1)*(${operand}-1)`,
  shape`(${operand})**(1/2)`,
  shape`${number}~${number}`,
  shape`~${number}`,
  shape`${name}[${operand}](${operand})`,
  shape`${operand} <= ${operand} >= ${operand}`,
  shape`[${number}, ${number})`,
);

const shell = fc.oneof(
  shape`$${number}`,
  shape`$HOME/$${name}`,
  shape`echo $$;`,
  shape`/tmp/${name}.$$`,
  shape`2>&1 | tee ${name}`,
  shape`find . \( -name \*.${extension} \) -exec rm {} \;`,
  shape`sed 's/\(${name}\)/\1/'`,
  shape`^\[\d+\]\s*\w+\.\*$`,
  shape`[a-z](\d+|\.)`,
  shape`COUNT(*)`,
  shape`f(*args, **kwargs)`,
  shape`Map<${name}, List<T>>`,
  shape`<div class="${name}"><!-- ${name} --></div>`,
  shape`<std::${name}>`,
  fc.constantFrom('&amp;', '&lt;', '&#42;', '&copy;', '[^1]', '<br>', '[&](x)', 'vec![1](2)'),
);

const latex = fc.oneof(
  shape`$${name}_1 + ${name}_2$`,
  shape`$\{a^*, b^*\}$`,
  shape`\frac{${name}}{${number}}`,
  shape`\sum_{i=1}^{n} {x}_{i}`,
  shape`a \\ b \, c \% d \& e`,
);

const words = fc.constantFrom(
  'and',
  'then',
  'use',
  'not',
  '大约3~5秒',
  '设置为',
  'ファイル',
  '파일을',
  'שלום',
  '🙂',
);

/** One line. It begins and ends with a word, so it can go in any block. */
export const technicalProse: fc.Arbitrary<string> = fc
  .array(
    fc.tuple(
      fc.oneof(path, glob, arithmetic, shell, latex, words),
      fc.constantFrom(' ', ' ', ', ', '. ', '，'),
    ),
    {
      minLength: 2,
      maxLength: 8,
    },
  )
  .map((parts) => `See ${parts.flat().join('')} here`);
