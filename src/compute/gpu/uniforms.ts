import type { Uniforms, UniformType } from '../pass.ts';

const WORDS: Readonly<Record<UniformType, number>> = {
  f32: 1,
  i32: 1,
  u32: 1,
  vec2f: 2,
  vec2i: 2,
  vec4f: 4,
  vec4i: 4,
  mat4x4f: 16,
};

/** A WGSL struct and the packing that matches it, from one declaration. */
export class UniformLayout {
  readonly bytes: number;
  private readonly members: { name: string; type: UniformType; word: number }[] = [];

  constructor(uniforms: Uniforms) {
    let word = 0;
    for (const [name, type] of Object.entries(uniforms)) {
      const alignment = Math.min(WORDS[type], 4);
      word = Math.ceil(word / alignment) * alignment;
      this.members.push({ name, type, word });
      word += WORDS[type];
    }
    this.bytes = Math.ceil(word / 4) * 16;
  }

  struct(name: string): string {
    return `struct ${name} { ${this.members.map((member) => `${member.name}: ${member.type}`).join(', ')} }`;
  }

  pack(values: Readonly<Record<string, number | ArrayLike<number>>>, target: DataView, byteOffset = 0): void {
    for (const { name, type, word } of this.members) {
      const value = values[name];
      for (let i = 0; i < WORDS[type]; i++) {
        const number = typeof value === 'number' ? value : value[i];
        const at = byteOffset + 4 * (word + i);
        if (type.includes('f')) target.setFloat32(at, number, true);
        else target.setUint32(at, number, true);
      }
    }
  }
}
